/* The entries of `expect:`: values, ratios and orderings that the results should show. */
#ifndef ORRERY_REPORTS_CLAIM_H
#define ORRERY_REPORTS_CLAIM_H

#include "reports/study.h"

typedef struct claim {
    const char *text;
    const char *source, *basis; /* of a published value: where from; calibrated or predicted */
    const node_t *metric;
    GPtrArray *results; /* those it is about */

    const node_t *order;        /* {column: [least, ..., greatest]}, or NULL */
    GPtrArray *steps;           /* the runs at each step of that order */
    GPtrArray *of, *to;         /* the two sides of a ratio, or NULL */
    GPtrArray *compared;        /* the columns in which steps or sides differ */
    const node_t *value;        /* or NULL */
    double target, least, most; /* the last two are infinite where there is no bound */
    dimension_t dimension;      /* of the bounds, if they were given a unit */
    const char *expectation;    /* the bounds in words */
} claim_t;

typedef enum verdict_kind {
    VERDICT_HOLDS,
    VERDICT_FAILS,
    VERDICT_UNCHECKED /* a run that it needs has no such result */
} verdict_kind_t;

typedef struct verdict {
    const claim_t *claim;
    verdict_kind_t kind;
    const char *evidence;
} verdict_t;

/* Needs only the study's columns, so it can be done before anything runs. NULL on error. */
claim_t *claim_parse(const study_t *study, const request_t *request, GError **error);

/* Checks that the bounds suit a metric of that unit. */
bool claim_check_unit(const claim_t *claim, const char *unit, GError **error);

/* verdict.c */
verdict_t *claim_judge(const study_t *study, const claim_t *claim);
const char *verdict_word(const verdict_t *verdict);

#endif
