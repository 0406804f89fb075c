/* An experiment's results as a table. */
#pragma once

#include "study/study.h"
#include "support/grid.h"

/* For each of the experiment's runs, the one of those that it is compared with, or NULL. NULL if
 * there is no baseline; otherwise the caller frees the array. */
const result_t **table_find_partners(const study_t *study, const experiment_t *experiment,
                                     const char **name);

/* One row for each run, with every metric. */
grid_t *table_in_full(const study_t *study, const experiment_t *experiment);

/* The metrics of interest only; a short second axis goes across. */
grid_t *table_in_brief(const study_t *study, const experiment_t *experiment);
