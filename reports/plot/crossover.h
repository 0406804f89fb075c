/* Where the series of a plot change places. */
#pragma once

#include "reports/plot/plot.h"

typedef struct crossover {
    point_t at;                       /* interpolated as the axes draw the lines */
    double from, to;                  /* the swept values either side */
    const series_t *falling, *rising; /* as drawn */
} crossover_t;

GPtrArray *crossovers_between(const plot_t *plot, const series_t *a, const series_t *b);

/* Those of every two series, and of each with the baseline of a ratio or gain. */
GPtrArray *crossovers_in(const plot_t *plot, const panel_t *panel);

/* Its x, such as "740 B"; and a sentence about it. */
const char *crossover_label(const plot_t *plot, const crossover_t *crossover);
const char *crossover_describe(const plot_t *plot, const crossover_t *crossover);
