/* Picking, grouping and pairing runs by their columns. */
#pragma once

#include "study/study.h"

/* The code of an error which says only that there are no such runs, as --set may bring about. */
enum {
    SELECT_NO_RUNS = 1
};

/* Sets such an error, and yields false. */
bool select_fail_for_want_of_runs(GError **error, place_t place, const char *message);

/* Checks that a column named at `place` exists. */
bool select_check_column(const study_t *study, const char *name, place_t place, GError **error);

/* The runs whose cell is that value, however it is spelt (1KiB or 1024), or one in that list.
 * NULL, with an error, if none matches. `unmatched` gets a complaint about each value that has no
 * run, for the caller to judge. */
GPtrArray *select_by_value(const study_t *study, const GPtrArray *results, const char *column,
                           const yaml_t *wanted, GPtrArray *unmatched, GError **error);

/* The same for each entry of a mapping such as {bytes: 8, platform: [t3e, qsnet]}. */
GPtrArray *select_where(const study_t *study, const GPtrArray *results, const yaml_t *where,
                        GPtrArray *unmatched, GError **error);

/* The runs that a figure or claim is about: those it can see, narrowed by its `experiment` and
 * `where`. */
GPtrArray *select_for_request(const study_t *study, const request_t *request, GPtrArray *unmatched,
                              GError **error);

/* Whether every run has a number in that column. */
bool select_is_numeric(const GPtrArray *results, const char *column);

/* Of those columns, the numeric one with the most values; NULL if none is numeric. */
const char *select_longest_sweep(const GPtrArray *results, const GPtrArray *columns);

/* That, or else the last of the columns, or else the platform. */
const char *select_main_axis(const GPtrArray *results, const GPtrArray *columns);

/* Lists of the runs that agree in those columns, in order of first appearance. */
GPtrArray *select_groups(const GPtrArray *results, const GPtrArray *columns);
GPtrArray *select_groups_by(const GPtrArray *results, const char *column);

/* The further columns needed to tell the runs apart, beyond `given` (which may be NULL). A column
 * that only moves together with an earlier one is left out. */
GPtrArray *select_keys(const study_t *study, const GPtrArray *results, const GPtrArray *given);

/* For each run, the one among `references` that differs only in the `compared` columns and in what
 * moves with them, or NULL. The caller frees the array. */
const result_t **select_partners(const study_t *study, const GPtrArray *results,
                                 const GPtrArray *references, const GPtrArray *compared);
