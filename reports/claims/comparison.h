/* Published points and tables beside the runs, with their errors. */
#pragma once

#include "reports/claims/claim.h"
#include "support/grid.h"

/* Reads `published: {file: ...}`, and narrows the claim to the runs that the table has rows for. */
bool comparison_read_table(const study_t *study, claim_t *claim, const request_t *request,
                           GError **error);

/* Concludes from the verdict's readings. Runs that differ in more than x make separate curves, and
 * the one with the greatest median error decides. */
void comparison_judge_table(const study_t *study, verdict_t *verdict);

/* A row for each run of those verdicts that are about a single published value; NULL if none is. */
grid_t *comparison_tabulate_points(const GPtrArray *verdicts);

/* A table's axis, and any other that tells the claim's runs apart. */
GPtrArray *comparison_keys(const study_t *study, const claim_t *claim);

/* Adds three cells: the published value, the emulated one, and the error. */
void comparison_add_numbers(GPtrArray *row, const claim_t *claim, const metric_t *emulated,
                            double published);

/* A row for each run of a verdict about a table. */
grid_t *comparison_tabulate_rows(const study_t *study, const verdict_t *verdict);
