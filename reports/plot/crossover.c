#include "reports/plot/crossover.h"

#include "support/arena.h"
#include "support/list.h"

#include <math.h>

GPtrArray *crossovers_between(const plot_t *plot, const series_t *a, const series_t *b)
{
    GPtrArray *crossovers = arena_list();
    const point_t *before = NULL;
    double gap_before = 0;
    LIST_FOR_EACH (const point_t, point, a->points) {
        const point_t *other = series_find(b, point->x);
        /* A gain is a difference, so its rounding errors are those of the whole. */
        double scale = plot->baseline == 0 ? 100 : fabs(point->y);
        if (other == NULL || fabs(point->y - other->y) <= 1e-9 * scale) {
            continue; /* touching is not crossing */
        }
        double gap = axis_position(&plot->y, point->y) - axis_position(&plot->y, other->y);
        if (before != NULL && (gap > 0) != (gap_before > 0)) {
            double share = gap_before / (gap_before - gap);
            list_add(crossovers, ARENA_MAKE(crossover_t,
                                            {axis_between(&plot->x, before->x, point->x, share),
                                             axis_between(&plot->y, before->y, point->y, share)},
                                            before->x, point->x, gap < 0 ? a : b, gap < 0 ? b : a));
        }
        before = point;
        gap_before = gap;
    }
    return crossovers;
}

/* The references themselves may be in another panel, or in several series. */
static const series_t *baseline_along(const plot_t *plot, const series_t *series)
{
    series_t *baseline = ARENA_MAKE(series_t, 0, arena_list(), true);
    LIST_FOR_EACH (const point_t, point, series->points) {
        list_add(baseline->points, ARENA_MAKE(point_t, point->x, plot->baseline));
    }
    return baseline;
}

static int compare_x(const void *a, const void *b)
{
    return compare_numbers((*(const crossover_t *const *)a)->at.x,
                           (*(const crossover_t *const *)b)->at.x);
}

GPtrArray *crossovers_in(const plot_t *plot, const panel_t *panel)
{
    GPtrArray *crossovers = arena_list();
    GPtrArray *earlier = arena_list();
    LIST_FOR_EACH (const series_t, series, panel->series) {
        if (series->is_baseline) {
            continue;
        }
        if (!isnan(plot->baseline)) {
            list_extend(crossovers, crossovers_between(plot, series, baseline_along(plot, series)));
        }
        LIST_FOR_EACH (const series_t, other, earlier) {
            list_extend(crossovers, crossovers_between(plot, series, other));
        }
        list_add(earlier, series);
    }
    g_ptr_array_sort(crossovers, compare_x);
    return crossovers;
}

static const char *format_x(const plot_t *plot, double x)
{
    return axis_typeset(units_format((quantity_t){x, plot->x.dimension}));
}

const char *crossover_label(const plot_t *plot, const crossover_t *crossover)
{
    /* Zero has no true place on a log axis, so nothing can be read off next to it. */
    if (plot->x.is_log && crossover->from == 0) {
        return arena_printf("< %s", format_x(plot, crossover->to));
    }
    /* It is interpolated, so two digits are all it has. */
    double unit = 1;
    units_fitting((quantity_t){crossover->at.x, plot->x.dimension}, &unit);
    double x = unit * g_ascii_strtod(arena_printf("%.2g", crossover->at.x / unit), NULL);
    return format_x(plot, plot->x.dimension == DIMENSION_SIZE && unit == 1 ? round(x) : x);
}

static const char *name_of(const plot_t *plot, const series_t *series)
{
    const char *name =
        series->is_baseline ? plot->figure->reference_label : plot->legend->pdata[series->style];
    return *name != '\0' ? axis_typeset(name) : "the curve";
}

const char *crossover_describe(const plot_t *plot, const crossover_t *crossover)
{
    /* It speaks of the metric, which may fall as a gain rises; and of the baseline last. */
    bool is_inverted = plot->figure->shows_gain && !figure_wants_more(plot->figure);
    const series_t *lower = is_inverted ? crossover->rising : crossover->falling;
    const series_t *upper = is_inverted ? crossover->falling : crossover->rising;
    return arena_printf("%s: %s of %s %s %s (between %s and %s)", crossover_label(plot, crossover),
                        plot->figure->y->text, name_of(plot, lower->is_baseline ? upper : lower),
                        lower->is_baseline ? "rises above" : "falls below",
                        name_of(plot, lower->is_baseline ? lower : upper),
                        format_x(plot, crossover->from), format_x(plot, crossover->to));
}
