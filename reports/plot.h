/* A figure with its data: panels of series of points, on axes with ranges, units and ticks. */
#ifndef ORRERY_REPORTS_PLOT_H
#define ORRERY_REPORTS_PLOT_H

#include "reports/axis.h"
#include "reports/figure.h"

typedef struct series {
    guint style;       /* its position in the plot's legend */
    GPtrArray *points; /* by rising x, in base units; in a bar chart x numbers the category */
} series_t;

typedef struct panel {
    const char *title;
    GPtrArray *series;
    GPtrArray *crossovers; /* points */
} panel_t;

typedef struct plot {
    const figure_t *figure;
    const char *title;
    axis_t x, y;
    bool has_bars;
    GPtrArray *legend; /* labels */
    GPtrArray *panels;
    GPtrArray *remarks; /* for the caption: what was left out or drawn otherwise than asked */
} plot_t;

/* NULL if no run has the figure's metric. */
plot_t *plot_build(const study_t *study, const figure_t *figure);

/* Where two series change places, interpolated as the axes draw them. */
GPtrArray *plot_crossovers(const plot_t *plot, const series_t *a, const series_t *b);

#endif
