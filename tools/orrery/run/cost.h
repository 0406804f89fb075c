/* What a run will take on the host, judged by the most similar one that this process knows of. */
#pragma once

#include "tools/orrery/run/run.h"

/* From the run's ranks and sizes alone, so every process finds the same. */
cost_t cost_guess(const run_t *run);

/* Refuses a run that is bound to need more memory than this host has, and than `promised`. */
bool cost_check_memory(const GPtrArray *runs, double promised, GError **error);

/* From a run or a record that has ended. */
void cost_learn(const run_t *run);

cost_t cost_expect(const run_t *run);

/* A new list, by the seconds that `estimate` gives; equal runs keep their order. */
GPtrArray *cost_sort_longest_first(const GPtrArray *runs, cost_t (*estimate)(const run_t *run));
