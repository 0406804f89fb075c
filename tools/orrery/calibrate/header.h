/* Which columns of a plain table hold its sizes and its measurements. */
#pragma once

#include "config/table/sheet.h"

typedef struct column_use {
    guint position;
    quantity_t unit; /* of no dimension if the header names none */
    const char *heading;
} column_use_t;

typedef struct header {
    const sheet_row_t *row; /* NULL if the table has none */
    column_use_t size, value;
    bool has_rates, is_round_trip;
    const char *complaint; /* why the rows under it cannot be read, or NULL */
} header_t;

/* False if the row does not name a size and a time or a rate. */
bool header_read(const sheet_row_t *row, header_t *header);
