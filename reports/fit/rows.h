/* A fit's numbers as rows like those of runs, so that claims, figures and tables can read them. */
#pragma once

#include "reports/fit/findings.h"

#define STATUS_REFUSED "refused"

/* What a row is about. */
typedef enum level {
    LEVEL_MODEL,
    LEVEL_RANKS, /* a model at one measured number of ranks */
    LEVEL_RUN,   /* a run that was fitted */
    LEVEL_ESTIMATE,
    LEVEL_COUNT
} level_t;

extern const char *const level_names[];

typedef struct fit_value {
    const char *name, *unit;
    interval_t interval;
    const char *note; /* may be empty */
} fit_value_t;

typedef struct row {
    result_t *result;       /* has the values as its metrics, without their intervals */
    const fitted_t *fitted; /* NULL for an estimate */
    const sample_t *sample; /* of a run that was fitted */
    GPtrArray *values;
} row_t;

/* The same rows in the same order whatever the results; only their values come and go. */
GPtrArray *rows_make(const findings_t *findings, level_t level);

/* NULL if the row lacks it. */
const fit_value_t *row_value(const row_t *row, const char *name);

/* The level and unit of a value, such as "ts" or "switch.1.from". */
bool rows_find_value(const yaml_t *name, level_t *level, const char **unit, GError **error);

/* The column of a run's size: the fit's own, unless that is a formula. */
const char *rows_size_column(const fit_t *fit);

/* The cell in which a model's row has "linear", or "linear or logarithmic" if it is unclear. */
const char *rows_growth_cell(const char *coefficient);
