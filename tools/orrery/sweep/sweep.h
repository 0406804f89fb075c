/* A plan's runs in a result folder, where each is made only if none with its hash has succeeded.
 *
 * The study's `sweep` is a JSON object:
 *
 *   hash            of every run's hash and cells, so of all that decides results.csv
 *   explain, trace  whether those options were given
 *   shards          each run's shard, as "K/N"; only until the shards have been joined */
#pragma once

#include "tools/orrery/plan/plan.h"

typedef struct sweep {
    const plan_t *plan;
    const char *folder;
    guint width;      /* runs at once */
    double memory;    /* 0 for what is available */
    int interruption; /* the signal, once one has come */
} sweep_t;

/* Settles what each run records, and gives it its hash. */
void sweep_identify(const plan_t *plan, bool explains, bool traces);

/* Empty if the study is no sweep. */
const char *sweep_hash(const study_t *study);

bool sweep_is_in_shards(const study_t *study);

/* A list of runs for each shard, which depends on nothing but the plan. */
GPtrArray *sweep_deal(const plan_t *plan, guint shards);

/* Makes those of the runs that have not succeeded. False if it stopped at one that it could not
 * keep. */
bool sweep_run(sweep_t *sweep, const GPtrArray *runs, GError **error);

/* Explains those of the runs that are to be, and keeps the repeats that this takes. */
bool sweep_explain(sweep_t *sweep, const GPtrArray *runs, GError **error);

/* The same from kept repeats, for runs that other processes made. */
void sweep_recall_explanations(sweep_t *sweep);

/* Whether a run that has ended is yet to be explained. */
bool sweep_lacks_explanation(const sweep_t *sweep, const run_t *run);
