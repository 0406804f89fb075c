/* Linear least squares on relative errors, with confidence intervals. The only user of GSL. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum {
    REGRESSION_MOST_TERMS = 24
};

/* A value and its confidence interval. All three are NaN where the data do not determine it. */
typedef struct interval {
    double value, low, high;
} interval_t;

#define INTERVAL_NONE ((interval_t){NAN, NAN, NAN})

/* What each coefficient is multiplied by. */
typedef struct terms {
    double of[REGRESSION_MOST_TERMS];
} terms_t;

typedef struct observation {
    terms_t terms;
    double value;
    double scale; /* that its error is relative to */
} observation_t;

typedef struct regression {
    guint terms, observations;
    double coefficients[REGRESSION_MOST_TERMS];
    double covariance[REGRESSION_MOST_TERMS][REGRESSION_MOST_TERMS];
    double variance; /* of the relative errors */
    double reach;    /* of an interval, in standard errors: Student's t */
} regression_t;

/* False if the observations do not determine every coefficient, or leave none over to judge by. */
bool regression_solve(const GArray *observations, guint terms, double confidence,
                      regression_t *regression);

/* Schwarz's criterion (BIC), where less is better. Errors below `resolution` hardly count, or else
 * rounding would decide between models of noise-free data. */
double regression_score(const regression_t *regression, double resolution);

interval_t regression_value(const regression_t *regression, const terms_t *terms);

/* The ratio of two values, by Fieller's method; none unless the divisor is surely positive. */
interval_t regression_ratio(const regression_t *regression, const terms_t *dividend,
                            const terms_t *divisor);

void terms_add(terms_t *sum, double factor, terms_t terms);

/* For a value that has no error. */
interval_t interval_exact(double value);

/* From the extremes of both; none unless the divisor is surely positive. */
interval_t interval_divide(interval_t dividend, interval_t divisor);
