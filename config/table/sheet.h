/* A table as a script or a spreadsheet saves it, in any country: its rows, numbers and units. */
#pragma once

#include "config/params/units.h"

typedef struct sheet_row {
    place_t place;
    GPtrArray *cells; /* without their quotes and the spaces round them */
    guint filled;     /* cells up to the last that is not empty */
    bool is_comment;  /* it started with '#', which has been removed */
} sheet_row_t;

typedef struct sheet {
    char separator;
    GPtrArray *rows;   /* that are not empty; a row of units has joined the names above it */
    GByteArray *marks; /* for each column, the decimal marks that its numbers show */
} sheet_t;

/* What a column holds, which helps to tell what "1,024" means. */
typedef enum sheet_content {
    SHEET_ANY,
    SHEET_COUNTS,
    SHEET_MEASUREMENTS
} sheet_content_t;

const sheet_t *sheet_read(const char *text, const char *file);

/* Whether it has that many cells, with any number of empty ones after them. */
bool sheet_has_width(const sheet_row_t *row, guint width);

/* Empty if the row is too short. */
const char *sheet_cell(const sheet_row_t *row, guint column);

/* The cell with a decimal point, and no marks between thousands. One that could be either is left
 * as it is, for units_parse() to refuse. */
const char *sheet_number(const sheet_t *sheet, const sheet_row_t *row, guint column,
                         sheet_content_t content);

/* A note for a row that is skipped for want of an x, though it has a y; NULL if it has none. */
const char *sheet_describe_skipped(const sheet_row_t *row, guint x, guint y);
