/* An axis: its scale, range, unit and ticks. */
#pragma once

#include "reports/plot/figure.h"

typedef struct tick {
    double value;
    const char *label; /* empty for a minor tick */
} tick_t;

/* Values are in base units throughout; only the labels are scaled. */
typedef struct axis {
    const char *label;
    dimension_t dimension;
    double unit; /* the size of the unit in the label */
    bool is_log;
    double least, most;
    double zero_at; /* where a log axis shows zero */
    GPtrArray *ticks;
} axis_t;

axis_t axis_for_categories(const char *name, const GPtrArray *categories);

/* For swept values, and for measured ones. `values` holds doubles, and gets sorted. */
axis_t axis_for_sweep(const char *name, dimension_t dimension, GArray *values, scale_t scale);
axis_t axis_for_metric(const char *name, const char *unit, GArray *values, scale_t scale);

/* The value at which to draw a value: itself, but for zero on a log axis. */
double axis_place(const axis_t *axis, double value);

/* A measure that is even along the axis as drawn. */
double axis_position(const axis_t *axis, double value);

/* The value that is drawn that share of the way from one value to another. */
double axis_between(const axis_t *axis, double from, double to, double share);

/* Units as they are printed: "us" with a micro sign. */
const char *axis_typeset(const char *text);
