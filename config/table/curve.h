/* Someone else's points, from a CSV file, to draw over a figure or compare with. */
#pragma once

#include "config/params/units.h"
#include "support/yaml.h"

typedef struct point {
    double x, y;
} point_t;

/* For sorting a list of points. */
int point_compare_x(const void *a, const void *b);

/* In a sorted list: copies the y of each point that has the x of that one, from it on, and returns
 * how many there are. */
guint points_gather_alike(const GPtrArray *points, guint first, double *ys);

typedef struct curve {
    const char *note;          /* on a row that was skipped, or NULL */
    const char *x_name;        /* from the header; NULL if there is none */
    GPtrArray *points;         /* in base units */
    dimension_t dimensions[2]; /* of x and y, where the file gives units */
} curve_t;

/* Which columns to read. Only `metric` must be given. */
typedef struct curve_names {
    const char *x;      /* if no column has this name, the first is x */
    const char *column; /* of y; without it, y is the only other column, */
    const char *metric; /* or else this one */
} curve_names_t;

/* A unit may follow each number or stand in the header, as in "latency (us)". NULL on error. */
curve_t *curve_parse(const char *text, const char *file, const curve_names_t *wanted,
                     GError **error);

/* The same for a mapping with `file` and perhaps `column`. The file is relative to the file
 * `beside`, or else is one of the shipped tables. */
curve_t *curve_load(const yaml_t *spec, const char *beside, const char *x, const char *metric,
                    GError **error);
