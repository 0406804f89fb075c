/* Where runs' time went. A result's `account` is a JSON object, with times in seconds:
 *
 *   parts        the ranks' mean time in each part
 *   busiest      [{name, limit, time}]
 *   timeline     {stride, bin, rows}, if it was traced
 *
 * and if it was explained:
 *
 *   explained    true
 *   ranks        each rank's parts
 *   traffic      {group, bytes}: a matrix over groups of that many ranks
 *   message      {bytes, peer, local, latency, stages: [{name, time}]}
 *   sensitivity  [{name, value, half, double}]: the run's time with each; null if unknown
 *   idle         [{name, reason}]
 *   ideal        the time on an ideal network
 *   tolerance    null if no latency slows it */
#ifndef ORRERY_STUDY_ACCOUNT_H
#define ORRERY_STUDY_ACCOUNT_H

#include "reports/plot/tiles.h"

#define ACCOUNT_SLOWDOWN 0.05
#define TRACE_NAME "trace.json"
#define EXPLAIN_CSV_NAME "explain.csv"

#define ACCOUNT_PARTS 6
extern const char *const account_part_names[ACCOUNT_PARTS + 1];

static inline double account_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline double account_item(const json_t *array, size_t position)
{
    return json_number_value(json_array_get(array, position));
}

static inline bool account_is_explained(const result_t *result)
{
    return json_object_get(result->account, "explained") != NULL;
}

/* Empty if there is none. */
const char *account_text(const json_t *object, const char *key);

/* Adds a table of the experiment's runs, and the sections of each that was traced or explained. */
void account_describe(const study_t *study, const experiment_t *experiment, GPtrArray *sections);

/* explanation.c: the sections of one that was explained. */
void account_explain(const result_t *result, GPtrArray *sections);

/* account_pictures.c */
const tiles_t *account_draw_ranks(const result_t *result);
const tiles_t *account_draw_traffic(const result_t *result);
const tiles_t *account_draw_timeline(const result_t *result);

/* account_csv.c; NULL if no run was explained. The caller frees it. */
char *account_format_csv(const study_t *study);

#endif
