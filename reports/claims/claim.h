/* The entries of `expect:`: values, ratios and orderings that the results should show. */
#pragma once

#include "config/table/curve.h"
#include "study/study.h"

/* A row of a published table, and a run to compare with it. */
typedef struct published_row {
    const result_t *result;
    double value;
    bool is_calibrated;
} published_row_t;

typedef struct published_table {
    const curve_t *curve; /* some of whose points may have no run */
    const char *x;        /* a column */
    GPtrArray *rows;      /* one for each of the claim's results, in their order */
} published_table_t;

typedef struct claim {
    const request_t *request;
    const study_t *study; /* that its results belong to */
    const char *text;
    const char *source, *basis; /* of a published value: where from; calibrated or predicted */
    const yaml_t *metric;
    GPtrArray *results;     /* those it is about */
    bool needs_only_some;   /* of them to bear it out */
    bool is_published;      /* so the report lists its errors */
    bool is_only_shown;     /* it is published and has no tolerance, so it cannot fail */
    GPtrArray *assumptions; /* of assumption_t */

    const yaml_t *order;            /* {column: [least, ..., greatest]}, or NULL */
    GPtrArray *steps;               /* the runs at each step of that order */
    GPtrArray *of, *to;             /* the two sides of a ratio, or NULL */
    GPtrArray *compared;            /* the columns in which steps or sides differ */
    const char *growth;             /* the form that a fitted coefficient should have, or NULL */
    const yaml_t *value;            /* or NULL */
    const published_table_t *table; /* or NULL */
    double target, least, most;     /* the last two are infinite where there is no bound */
    double tolerance;               /* an amount, or a percentage if `is_relative` */
    bool is_relative;
    dimension_t dimension;   /* of the bounds, if they were given a unit */
    bool is_in_percent;      /* they were given as "80%" or "3 points" */
    const char *expectation; /* the bounds in words */
} claim_t;

typedef enum verdict_kind {
    VERDICT_HOLDS,
    VERDICT_FAILS,
    VERDICT_UNCHECKED /* a run that it needs has no such result */
} verdict_kind_t;

/* A run's metric, or its ratio to its counterpart's. */
typedef struct reading {
    const result_t *result;
    metric_t value;
} reading_t;

typedef struct verdict {
    const claim_t *claim;
    verdict_kind_t kind;
    const char *evidence;
    GPtrArray *readings;      /* none for an order, or if it is unchecked */
    GPtrArray *sensitivities; /* of sensitivity_t, once a report has tried its assumptions */
} verdict_t;

/* Those of an entry; ends with NULL. */
extern const char *const claim_keys[];

/* Rounding must not decide a claim. */
#define CLAIM_SLACK 1e-9

/* Needs only the study's columns, so it can be done before anything runs. `unmatched` is as for
 * select_by_value(). NULL on error. */
claim_t *claim_parse(const study_t *study, const request_t *request, GPtrArray *unmatched,
                     GError **error);

/* The runs whose results it reads, be it through a fit. */
GPtrArray *claim_runs(const claim_t *claim);

/* Checks that the bounds suit a metric of that unit. */
bool claim_check_unit(const claim_t *claim, const char *unit, GError **error);

/* verdict.c. `stand_ins`, unless NULL, maps each run to the one whose results to read for it. */
verdict_t *claim_judge(const study_t *study, const claim_t *claim, GHashTable *stand_ins);
const char *verdict_word(const verdict_t *verdict);
