/* A benchmark's measurements, as read from its output. */
#pragma once

#include "config/table/curve.h"

typedef enum whereabouts {
    WHERE_UNKNOWN,
    WHERE_BETWEEN_NODES,
    WHERE_WITHIN_NODE
} whereabouts_t;

typedef struct table {
    place_t place;
    const char *label; /* its file's name, or that of its run within the file */
    const char *op;    /* as the benchmark program names it */
    GPtrArray *points; /* by rising size: seconds, or for a stream bytes a second */
    int ranks, ppn;    /* 0 until known */
    whereabouts_t where;
    const char *why_there;
    bool is_fitted; /* and not only compared with */

    const char *refusal; /* what it is, if that is nothing Orrery has a model of */
    bool could_be_stream, could_be_doubled; /* NetPIPE's output may not tell its mode */
} table_t;

#define OP_PINGPONG "pingpong"
#define OP_STREAM "stream"
#define OP_BOTH_WAYS "both-ways"

bool table_is(const table_t *table, const char *op);

/* Whether it is about two ranks, and whether its values are rates. */
bool table_is_of_a_pair(const table_t *table);
bool table_has_rates(const table_t *table);

/* The time of its shortest messages, or its greatest rate; stray rows have no say in the first. */
double table_short_time(const table_t *table);
double table_peak_rate(const table_t *table);

/* Whether its messages get long enough for that rate to be the machine's. */
bool table_shows_bandwidth(const table_t *table);

/* reader.c: adds each table in the file, and a note on each thing that was skipped. */
bool tables_read(const char *path, GPtrArray *tables, GPtrArray *notes, GError **error);

/* columns.c: the same for text that is a plain table of sizes and times. */
bool table_read_columns(const char *text, table_t *table, GPtrArray *notes, GError **error);

/* A row with a value of zero or less is dropped. Of rows with one size, the median counts. */
void table_add_row(table_t *table, double bytes, double value);
void table_merge_repeats(table_t *table);

/* Removes each row that is far above both its neighbours, or far below both, and a last one that is
 * as far out. */
void table_drop_spikes(table_t *table);

/* placement.c: settles where each table's ranks were, if `where` does not say yet. `ranks` and
 * `ppn` are the user's word on collectives, or 0. */
bool tables_place(const GPtrArray *tables, int ranks, int ppn, GError **error);
