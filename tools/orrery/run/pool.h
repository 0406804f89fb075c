/* Executes runs, several at a time and the longest first. */
#pragma once

#include "tools/orrery/run/child.h"
#include "tools/orrery/run/conflicts.h"

typedef struct pool_options {
    child_mode_t mode;
    guint width;        /* runs at once */
    double memory;      /* for them all, though one may always run; 0 for what is available */
    const char *folder; /* of the results, or NULL */

    /* If this is set, each run is stored as it ends, in a folder that must not exist before. The
     * first that cannot be stored, or that conflicts with another, stops the pool, and the reason
     * goes here. */
    GError **storage_error;
    conflicts_t *conflicts;
} pool_options_t;

/* Returns 0, or the signal that interrupted it; no process is left either way. */
int pool_run(const GPtrArray *runs, const pool_options_t *options);
