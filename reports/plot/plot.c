#include "reports/plot/plot.h"

#include "reports/plot/crossover.h"
#include "reports/plot/split.h"
#include "reports/study/statistics.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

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
            y = figure_compare(figure, result, partners[i]);
        }
        if (partners != NULL && partners[i] == result && figure->shows_gain &&
            builder->plot->has_bars && !figure->is_heat_map) {
            continue; /* a bar of no height would only leave a gap */
        }
        if (metric == NULL || !isfinite(y)) {
            missing += metric != NULL || !result_is_ok(result);
            continue;
        }
        point_t *point = ARENA_MAKE(point_t, x_of(builder, result), y);
        g_hash_table_insert(builder->points, result, point);
        builder->unit = partners != NULL ? "" : metric->unit;
        if (figure->shows_gain) {
            builder->unit = METRIC_PERCENT;
        }
        list_add(drawn, result);
    }
    if (missing > 0) {
        list_add(builder->plot->remarks,
                 arena_printf("Left out for want of a result: %u of %u runs.", missing,
                              figure->results->len));
    }
    return drawn;
}

static panel_t *add_panel(const builder_t *builder, const result_t *result)
{
    panel_t *panel =
        ARENA_MAKE(panel_t, study_label(builder->study, result, builder->figure->panels),
                   arena_list(), arena_list());
    list_add(builder->plot->panels, panel);
    return panel;
}

/* Of points by rising x, one for each x. */
static GPtrArray *take_means(const plot_t *plot, const GPtrArray *points)
{
    GPtrArray *means = arena_list();
    g_autofree double *values = g_new(double, points->len);
    for (guint first = 0, count = 0; first < points->len; first += count) {
        const point_t *point = points->pdata[first];
        count = points_gather_alike(points, first, values);
        point_t *mean = ARENA_NEW(point_t);
        double *reach = ARENA_NEW(double);
        *mean = (point_t){point->x, statistics_mean(values, count, reach)};
        g_hash_table_insert(plot->intervals, mean, reach);
        list_add(means, mean);
    }
    return means;
}

static GPtrArray *strokes_of_line(const builder_t *builder, const GPtrArray *results)
{
    GPtrArray *strokes = arena_list();
    GPtrArray *stroke = arena_list();
    LIST_FOR_EACH (const result_t, result, results) {
        const metric_t *metric = result_metric(result, builder->figure->line);
        const point_t *mark = g_hash_table_lookup(builder->points, result);
        if (metric != NULL) {
            list_add(stroke, ARENA_MAKE(point_t, mark->x, metric->value));
        }
    }
    g_ptr_array_sort(stroke, point_compare_x);
    if (stroke->len > 0) {
        list_add(strokes, stroke);
    }
    return strokes;
}

static void build_panel(const builder_t *builder, const GPtrArray *results)
{
    const figure_t *figure = builder->figure;
    panel_t *panel = add_panel(builder, results->pdata[0]);
    LIST_FOR_EACH (const GPtrArray, group, select_groups(results, figure->series)) {
        const char *label = study_label(builder->study, group->pdata[0], figure->series);
        if (*label == '\0' && figure->overlays->len > 0) {
            label = "Orrery";
        } else if (figure->is_heat_map) {
            label = study_format_cell(builder->study, group->pdata[0], figure->series->pdata[0]);
        }
        series_t *series = ARENA_MAKE(series_t, names_add(builder->plot->legend, label),
                                      arena_list(), figure->references != NULL);
        if (figure->curves != NULL) {
            g_hash_table_insert(builder->plot->curves, series,
                                g_hash_table_lookup(figure->curves, group->pdata[0]));
        } else if (figure->line != NULL) {
            g_hash_table_insert(builder->plot->curves, series, strokes_of_line(builder, group));
        }
        LIST_FOR_EACH (const result_t, result, group) {
            list_add(series->points, g_hash_table_lookup(builder->points, result));
            series->is_baseline =
                series->is_baseline && g_ptr_array_find(figure->references, result, NULL);
        }
        g_ptr_array_sort(series->points, point_compare_x);
        if (figure->takes_means) {
            series->points = take_means(builder->plot, series->points);
            names_add(
                builder->plot->remarks,
                figure->is_heat_map
                    ? "Values are means over the repetitions."
                    : "Values are means over the repetitions, with 95% confidence intervals.");
        }
        list_add(panel->series, series);
    }
}

/* The panel of that run, with a series for each part. */
static panel_t *panel_of_parts(const builder_t *builder, const result_t *result)
{
    const char *title = study_label(builder->study, result, builder->figure->panels);
    LIST_FOR_EACH (panel_t, panel, builder->plot->panels) {
        if (strcmp(panel->title, title) == 0) {
            return panel;
        }
    }
    panel_t *panel = add_panel(builder, result);
    for (guint i = 0; i < builder->plot->legend->len; i++) {
        list_add(panel->series, ARENA_MAKE(series_t, i, arena_list(), false));
    }
    return panel;
}

static void build_split(builder_t *builder)
{
    const figure_t *figure = builder->figure;
    plot_t *plot = builder->plot;
    builder->unit = METRIC_PERCENT;
    plot->legend = figure->split->labels;
    plot->numbers = split_tabulate(builder->study, figure);
    list_add(plot->remarks,
             figure->split->is_in_turn
                 ? "A property's part is what switching it on gains, after those before it. The "
                   "parts sum to the total."
                 : "A property's part is its Shapley value: what switching it on gains, as "
                   "the mean over every order of switching. The parts sum to the total.");
    if (figure->references != NULL) {
        list_add(plot->remarks,
                 arena_printf("'%s' is the gain over %s with every property off.",
                              (const char *)plot->legend->pdata[figure->split->properties],
                              figure->reference_label));
    }
    LIST_FOR_EACH (const factorial_t, factorial, figure->split->factorials) {
        double parts[SPLIT_MOST_PARTS] = {0};
        if (!split_share_out(figure, factorial, parts)) {
            names_add(plot->remarks, "Some bars are left out for want of a result.");
            continue;
        }
        const panel_t *panel = panel_of_parts(builder, factorial->corners[0]);
        LIST_FOR_EACH (const series_t, series, panel->series) {
            list_add(series->points, ARENA_MAKE(point_t, x_of(builder, factorial->corners[0]),
                                                parts[series->style]));
        }
    }
}

/* Each point is the top of its part. */
static void stack_parts(builder_t *builder, const result_t *result, GPtrArray *row)
{
    const panel_t *panel = panel_of_parts(builder, result);
    double top = 0;
    LIST_FOR_EACH (const series_t, series, panel->series) {
        const metric_t *metric = result_metric(result, builder->plot->legend->pdata[series->style]);
        bool fits =
            metric != NULL && metric->value >= 0 && strcmp(metric->unit, builder->unit) == 0;
        if (metric != NULL && !fits) {
            names_add(builder->plot->remarks,
                      "A part that is negative or in another unit is not drawn.");
        }
        top += fits ? metric->value : 0;
        list_add(series->points, ARENA_MAKE(point_t, x_of(builder, result), top));
        list_add(row, metric != NULL ? metric_format(metric) : "");
    }
}

static void build_stacks(builder_t *builder)
{
    const figure_t *figure = builder->figure;
    GPtrArray *keys = list_copy(figure->panels);
    list_add(keys, figure->x);
    LIST_FOR_EACH (const yaml_t, part, figure->parts) {
        names_add(builder->plot->legend, part->text);
    }
    grid_t *numbers = grid_with_header(list_copy(keys));
    list_extend(numbers->rows->pdata[0], builder->plot->legend);
    LIST_FOR_EACH (const result_t, result, collect_points(builder)) {
        GPtrArray *row = grid_add_row(numbers, NULL);
        study_add_cells(row, builder->study, result, keys);
        stack_parts(builder, result, row);
    }
    builder->plot->numbers = numbers;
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
    g_autoptr(GArray) between = g_array_new(FALSE, FALSE, sizeof(double)); /* these get no ticks */
    LIST_FOR_EACH (const panel_t, panel, plot->panels) {
        LIST_FOR_EACH (const series_t, series, panel->series) {
            add_values(series->points, xs, ys);
            LIST_FOR_EACH (const point_t, point, series->points) {
                double reach = figure->is_heat_map ? 0 : plot_interval(plot, point);
                g_array_append_vals(ys, (double[]){point->y + reach, point->y - reach},
                                    reach > 0 ? 2 : 0);
            }
            LIST_FOR_EACH (const GPtrArray, stroke, series_strokes(plot, series)) {
                add_values(stroke, between, ys);
            }
        }
    }
    LIST_FOR_EACH (const overlay_t, overlay, figure->overlays) {
        add_values(overlay->curve->points, xs, ys);
        list_add(plot->remarks, arena_printf("Open marks: %s.", overlay->citation));
    }

    const char *x_name = figure->x_label != NULL ? figure->x_label : figure->x;
    const char *y_name = figure->parts != NULL ? "total" : figure->y->text;
    if (figure->line != NULL) {
        y_name = figure->line;
        list_add(plot->remarks,
                 arena_printf("Marks: %s. Lines: %s.", figure->y->text, figure->line));
    }
    if (figure->reference_label != NULL) {
        y_name =
            arena_printf("%s %s %s", y_name, figure->shows_gain ? "gained over" : "relative to",
                         figure->reference_label);
        g_array_append_val(ys, plot->baseline);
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

bool plot_is_wide(const plot_t *plot)
{
    return plot->panels->len > 1 || plot->figure->split != NULL || plot->figure->parts != NULL;
}

const char *plot_format_value(const plot_t *plot, double y)
{
    double shown = y / plot->y.unit;
    if (fabs(shown) >= 100) {
        return arena_printf("%.0f", shown);
    }
    return plot->figure->shows_gain ? arena_printf("%.1f", round(10 * shown) / 10 + 0.0)
                                    : arena_printf("%.3g", shown);
}

double plot_interval(const plot_t *plot, const point_t *point)
{
    const double *reach = g_hash_table_lookup(plot->intervals, point);
    return reach != NULL ? *reach : 0;
}

GPtrArray *series_strokes(const plot_t *plot, const series_t *series)
{
    return plot->curves != NULL ? g_hash_table_lookup(plot->curves, series) : arena_list();
}

const point_t *series_find(const series_t *series, double x)
{
    LIST_FOR_EACH (const point_t, point, series->points) {
        if (point->x == x) {
            return point;
        }
    }
    return NULL;
}

plot_t *plot_build(const study_t *study, const figure_t *figure)
{
    g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
    double even = figure->references != NULL ? 1 : NAN;
    plot_t *plot = ARENA_MAKE(
        plot_t, .figure = figure, .title = figure->title, .baseline = figure->shows_gain ? 0 : even,
        .legend = arena_list(), .panels = arena_list(),
        .curves =
            figure->curves != NULL || figure->line != NULL ? g_hash_table_new(NULL, NULL) : NULL,
        .intervals = g_hash_table_new(NULL, NULL), .remarks = arena_list());
    builder_t builder = {study, figure, plot, points, arena_list(), ""};
    dimension_t x_dimension = DIMENSION_NONE;
    plot->has_bars = figure->wants_bars || !read_x_dimension(&builder, &x_dimension);

    if (figure->split != NULL) {
        build_split(&builder);
    } else if (figure->parts != NULL) {
        build_stacks(&builder);
    } else {
        GPtrArray *groups = select_groups(collect_points(&builder), figure->panels);
        LIST_FOR_EACH (const GPtrArray, group, groups) {
            build_panel(&builder, group);
        }
    }
    if (plot->panels->len == 0) {
        return NULL;
    }
    lay_out_axes(&builder, x_dimension);
    LIST_FOR_EACH (panel_t, panel, plot->panels) {
        if (figure->marks_crossovers && !plot->has_bars) {
            panel->crossovers = crossovers_in(plot, panel);
        }
    }
    if (plot->title == NULL) {
        plot->title =
            arena_printf("%s: %s by %s", result_cell(figure->results->pdata[0], "experiment"),
                         figure->parts != NULL ? "parts" : figure->y->text, figure->x);
    }
    return plot;
}

static bool has_look(const plot_t *plot, guint look)
{
    for (guint i = 0; i < plot->legend->len; i++) {
        if (plot->looks[i] == look) {
            return true;
        }
    }
    return false;
}

void plot_choose_looks(plot_t *plot, GHashTable *known)
{
    guint count = plot->legend->len;
    plot->looks = memset(arena_alloc((count + 1) * sizeof(guint)), -1, count * sizeof(guint));
    for (guint i = 0; i < count; i++) {
        const guint *look = g_hash_table_lookup(known, plot->legend->pdata[i]);
        plot->looks[i] = look != NULL && !has_look(plot, *look) ? *look : G_MAXUINT;
    }
    for (guint i = 0, look = 0; i < count; i++) {
        for (; plot->looks[i] == G_MAXUINT; look++) {
            plot->looks[i] = has_look(plot, look) ? G_MAXUINT : look;
        }
        if (!g_hash_table_contains(known, plot->legend->pdata[i])) {
            g_hash_table_insert(known, plot->legend->pdata[i], &plot->looks[i]);
        }
    }
}
