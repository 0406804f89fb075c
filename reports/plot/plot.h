/* A figure with its data: panels of series of points, on axes with ranges, units and ticks. */
#pragma once

#include "reports/plot/axis.h"
#include "reports/plot/figure.h"
#include "support/grid.h"

typedef struct series {
    guint style;       /* its position in the plot's legend */
    GPtrArray *points; /* by rising x, in base units; in a bar chart x numbers the category */
    bool is_baseline;  /* of a ratio or gain, so it is flat */
} series_t;

typedef struct panel {
    const char *title;
    GPtrArray *series;
    GPtrArray *crossovers; /* of crossover_t, by rising x */
} panel_t;

typedef struct plot {
    const figure_t *figure;
    const char *title;
    axis_t x, y;
    bool has_bars;
    GPtrArray *legend; /* labels */
    guint *looks;      /* for each label: which colour, dash and mark */
    GPtrArray *panels;
    GHashTable *curves;    /* from a series to its fitted strokes, each a list of points; or NULL */
    GHashTable *intervals; /* from a point that is a mean to the half width of its interval */
    GPtrArray *remarks;    /* for the caption: what was left out or drawn otherwise than asked */
    double baseline;       /* the y of the references; NaN if there are none */
    const grid_t *numbers; /* to print under the figure, or NULL */
} plot_t;

/* NULL if no run has the figure's metric. */
plot_t *plot_build(const study_t *study, const figure_t *figure);

/* Gives each label the look that it has had in earlier plots, where that is free. `known` maps
 * labels to looks, and gains the new ones. */
void plot_choose_looks(plot_t *plot, GHashTable *known);

/* Whether it needs the full width of a page. */
bool plot_is_wide(const plot_t *plot);

/* The number that is written on a bar, or in a cell of a heat map. */
const char *plot_format_value(const plot_t *plot, double y);

/* How far the confidence interval of a mean reaches each way; 0 for any other point. */
double plot_interval(const plot_t *plot, const point_t *point);

/* The strokes of its fitted curve, which may be none. */
GPtrArray *series_strokes(const plot_t *plot, const series_t *series);

/* NULL if the series has no point there. */
const point_t *series_find(const series_t *series, double x);
