/* Runs that are made only to learn something about another: they are no part of a study. */
#pragma once

#include "tools/orrery/run/run.h"

/* With a new result, which has the same cells, and with no record asked for. It changes none of
 * the user's files. */
run_t *run_copy(const run_t *from);

/* A factor scales the value that the run has, which its scenario may have set. */
bool run_change(run_t *run, const param_change_t *change, GError **error);

/* The same for changes that cannot be wrong; false if the value would leave its range. */
bool run_set(run_t *run, param_id_t id, quantity_t value);
bool run_scale(run_t *run, param_id_t id, double factor);

typedef struct repeats {
    guint width;   /* runs at once */
    double memory; /* as a pool takes it */
    /* Where users' programs get folders of their own; it is removed afterwards. Without it they
     * work in the current folder. */
    const char *folder;
    json_t *records;  /* by hash, of runs that need not be made again; NULL if none are kept */
    int interruption; /* the signal, once one has come; nothing more is run then */
} repeats_t;

/* Their output is dropped. */
void repeats_run(repeats_t *repeats, const GPtrArray *runs);

/* Runs it, and returns its metric; NaN if it has none. */
double repeats_measure(repeats_t *repeats, run_t *run, const char *metric);

/* NaN if the run has no such metric. */
double run_value(const run_t *run, const char *metric);
