/* A study whose results are a fit's rows: what a claim or figure with a `fit` key is about. */
#pragma once

#include "reports/fit/rows.h"

typedef struct fit_view {
    const findings_t *findings;
    level_t level;
    GPtrArray *rows;  /* one for each of the study's results */
    const char *unit; /* of the value that was asked for */
} fit_view_t;

study_t *view_make(const findings_t *findings, level_t level);

/* The study that a claim or figure reads: `study` itself, unless it names one of that study's fits.
 * `value_key` is its key for the value that it wants. NULL on error. */
const study_t *view_for_request(const study_t *study, const request_t *request,
                                const char *value_key, GError **error);

/* The runs that those of a view's results depend on, each once. */
GPtrArray *view_sources(const study_t *view, const GPtrArray *results);

/* Fits again with stand-ins for some runs, and maps each result to its new self. */
GHashTable *view_refit(const study_t *view, GHashTable *stand_ins);

/* The fit that a request names, where one of the same file comes first. NULL on error. */
const findings_t *view_find_fit(const GPtrArray *fits, const request_t *request, GError **error);
