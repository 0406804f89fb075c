#include "reports/plot.h"

#include "reports/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

typedef struct builder {
    const study_t *study;
    const figure_t *figure;
    plot_t *plot;
    GHashTable *points;    /* run to point */
    GPtrArray *categories; /* of a bar chart */
    const char *unit;
} builder_t;

/* Curves need every x to be a number of one kind. */
static bool read_x_dimension(const builder_t *builder, dimension_t *dimension)
{
    const figure_t *figure = builder->figure;
    quantity_t first = {0};
    for (guint i = 0; i < figure->results->len; i++) {
        quantity_t x;
        if (!units_parse(result_cell(figure->results->pdata[i], figure->x), DIMENSION_NONE, &x,
                         NULL) ||
            isinf(x.value) || (i > 0 && x.dimension != first.dimension)) {
            return false;
        }
        first = x;
    }
    *dimension = first.dimension != DIMENSION_NONE
                     ? first.dimension
                     : study_column(builder->study, figure->x)->dimension;
    return true;
}

static double x_of(builder_t *builder, const result_t *result)
{
    const char *column = builder->figure->x;
    quantity_t x = {0};
    if (builder->plot->has_bars) {
        const char *label = study_format_cell(builder->study, result, column);
        return names_add(builder->categories, *label != '\0' ? label : "default");
    }
    units_parse(result_cell(result, column), DIMENSION_NONE, &x, NULL);
    return x.value;
}

static GPtrArray *collect_points(builder_t *builder)
{
    const figure_t *figure = builder->figure;
    g_autofree const result_t **partners =
        figure->references
            ? select_partners(builder->study, figure->results, figure->references, figure->compared)
            : NULL;
    GPtrArray *drawn = arena_list();
    guint missing = 0;
    for (guint i = 0; i < figure->results->len; i++) {
        result_t *result = figure->results->pdata[i];
        const metric_t *metric = result_metric(result, figure->y->text);
        double y = metric != NULL ? metric->value : NAN;
        if (partners != NULL) {
            const metric_t *other =
                partners[i] ? result_metric(partners[i], figure->y->text) : NULL;
            y /= other != NULL ? other->value : NAN;
        }
        if (metric == NULL || !isfinite(y)) {
            missing += metric != NULL || !result_is_ok(result);
            continue;
        }
        point_t *point = ARENA_NEW(point_t);
        *point = (point_t){x_of(builder, result), y};
        g_hash_table_insert(builder->points, result, point);
        builder->unit = partners != NULL ? "" : metric->unit;
        list_add(drawn, result);
    }
    if (missing > 0) {
        list_add(builder->plot->remarks,
                 arena_printf("Left out for want of a result: %u of %u runs.", missing,
                              figure->results->len));
    }
    return drawn;
}

static int compare_x(const void *a, const void *b)
{
    double first = (*(const point_t *const *)a)->x;
    double second = (*(const point_t *const *)b)->x;
    return (first > second) - (first < second);
}

static panel_t *build_panel(const builder_t *builder, const GPtrArray *results)
{
    const figure_t *figure = builder->figure;
    panel_t *panel = ARENA_NEW(panel_t);
    *panel = (panel_t){study_label(builder->study, results->pdata[0], figure->panels), arena_list(),
                       arena_list()};
    GPtrArray *groups = select_groups(results, figure->series);
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        const char *label = study_label(builder->study, group->pdata[0], figure->series);
        if (*label == '\0' && figure->overlays->len > 0) {
            label = "Orrery";
        }
        series_t *series = ARENA_NEW(series_t);
        *series = (series_t){names_add(builder->plot->legend, label), arena_list()};
        LIST_FOR_EACH (const result_t, result, group) {
            list_add(series->points, g_hash_table_lookup(builder->points, result));
        }
        g_ptr_array_sort(series->points, compare_x);
        list_add(panel->series, series);
    }
    return panel;
}

static void add_values(const GPtrArray *points, GArray *xs, GArray *ys)
{
    LIST_FOR_EACH (const point_t, point, points) {
        g_array_append_vals(xs, &point->x, 1);
        g_array_append_vals(ys, &point->y, 1);
    }
}

static void lay_out_axes(const builder_t *builder, dimension_t x_dimension)
{
    const figure_t *figure = builder->figure;
    plot_t *plot = builder->plot;
    g_autoptr(GArray) xs = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) ys = g_array_new(FALSE, FALSE, sizeof(double));
    LIST_FOR_EACH (const panel_t, panel, plot->panels) {
        LIST_FOR_EACH (const series_t, series, panel->series) {
            add_values(series->points, xs, ys);
        }
    }
    LIST_FOR_EACH (const overlay_t, overlay, figure->overlays) {
        add_values(overlay->curve->points, xs, ys);
        list_add(plot->remarks, arena_printf("Open marks: %s.", overlay->citation));
    }

    const char *x_name = figure->x_label != NULL ? figure->x_label : figure->x;
    const char *y_name = figure->y->text;
    if (figure->references != NULL) {
        y_name = arena_printf("%s relative to %s", y_name, figure->reference_label);
    }
    plot->x = plot->has_bars ? axis_for_categories(x_name, builder->categories)
                             : axis_for_sweep(x_name, x_dimension, xs, figure->x_scale);
    scale_t y_scale =
        plot->has_bars && figure->y_scale == SCALE_AUTOMATIC ? SCALE_LINEAR : figure->y_scale;
    plot->y = axis_for_metric(figure->y_label != NULL ? figure->y_label : y_name, builder->unit, ys,
                              y_scale);
    if ((figure->y_scale == SCALE_LOG && !plot->y.is_log) ||
        (figure->x_scale == SCALE_LOG && !plot->x.is_log)) {
        list_add(plot->remarks, "An axis is linear because its values do not suit a log scale.");
    }
}

static const point_t *find_point(const series_t *series, double x)
{
    LIST_FOR_EACH (const point_t, point, series->points) {
        if (point->x == x) {
            return point;
        }
    }
    return NULL;
}

GPtrArray *plot_crossovers(const plot_t *plot, const series_t *a, const series_t *b)
{
    GPtrArray *crossovers = arena_list();
    const point_t *before = NULL;
    double gap_before = 0;
    LIST_FOR_EACH (const point_t, point, a->points) {
        const point_t *other = find_point(b, point->x);
        double gap =
            other ? axis_position(&plot->y, point->y) - axis_position(&plot->y, other->y) : 0;
        if (fabs(gap) <= 1e-9 * fabs(axis_position(&plot->y, point->y))) {
            continue; /* touching is not crossing */
        }
        if (before != NULL && (gap > 0) != (gap_before > 0)) {
            double share = gap_before / (gap_before - gap);
            point_t *crossover = ARENA_NEW(point_t);
            *crossover = (point_t){axis_between(&plot->x, before->x, point->x, share),
                                   axis_between(&plot->y, before->y, point->y, share)};
            list_add(crossovers, crossover);
        }
        before = point;
        gap_before = gap;
    }
    return crossovers;
}

static void mark_crossovers(const plot_t *plot, panel_t *panel)
{
    for (guint i = 0; i < panel->series->len; i++) {
        for (guint j = 0; j < i; j++) {
            g_ptr_array_extend(
                panel->crossovers,
                plot_crossovers(plot, panel->series->pdata[i], panel->series->pdata[j]), NULL,
                NULL);
        }
    }
}

plot_t *plot_build(const study_t *study, const figure_t *figure)
{
    g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
    plot_t *plot = ARENA_NEW(plot_t);
    *plot = (plot_t){.figure = figure,
                     .title = figure->title,
                     .legend = arena_list(),
                     .panels = arena_list(),
                     .remarks = arena_list()};
    builder_t builder = {study, figure, plot, points, arena_list(), ""};
    dimension_t x_dimension = DIMENSION_NONE;
    plot->has_bars = figure->wants_bars || !read_x_dimension(&builder, &x_dimension);

    GPtrArray *drawn = collect_points(&builder);
    if (drawn->len == 0) {
        return NULL;
    }
    GPtrArray *groups = select_groups(drawn, figure->panels);
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        list_add(plot->panels, build_panel(&builder, group));
    }
    lay_out_axes(&builder, x_dimension);
    LIST_FOR_EACH (panel_t, panel, plot->panels) {
        if (figure->marks_crossovers && !plot->has_bars) {
            mark_crossovers(plot, panel);
        }
    }
    if (plot->title == NULL) {
        plot->title = arena_printf("%s: %s by %s", result_cell(drawn->pdata[0], "experiment"),
                                   figure->y->text, figure->x);
    }
    return plot;
}
