/* Finds runs of one sweep whose results depend on their order, because they share a file that
 * changes. */
#pragma once

#include "tools/orrery/run/run.h"

typedef struct conflicts {
    const char *folder;            /* of the results */
    GHashTable *writers, *readers; /* by file */
} conflicts_t;

conflicts_t conflicts_new(const char *folder);

/* Compares a run that has ended with those before it. If two conflict, both are stored as failed,
 * with the error's message. */
bool conflicts_check(conflicts_t *conflicts, run_t *run, GError **error);

/* The same for each run that has succeeded. The error is that of the first conflict. */
bool conflicts_check_all(conflicts_t *conflicts, const GPtrArray *runs, GError **error);
