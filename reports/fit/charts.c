#include "reports/fit/charts.h"

#include "reports/fit/tables.h"
#include "reports/fit/view.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

/* Cells that are set for these figures alone. A legend shows a `name` as it is, whatever its text.
 */
#define LIBRARY "name"
#define OPERATION "fit.op"
#define SHAPE "fit.kind"

enum {
    CURVE_STEPS = 48
};

static void add_point(GPtrArray *stroke, const model_t *model, sample_t sample, double x)
{
    point_t *point = ARENA_MAKE(point_t, x, model_predict(model, sample).value);
    if (point->y > 0) {
        list_add(stroke, point);
    }
}

/* The least size above zero, since a log axis has nothing between that and zero. */
static double least_positive_size(const fitted_t *fitted)
{
    double least = INFINITY;
    for (guint i = 0; i < fitted->subject->points->len; i++) {
        least = fitted->samples[i].size > 0 ? fmin(least, fitted->samples[i].size) : least;
    }
    return least;
}

/* A stroke for each piece, so that a switch shows as a gap. */
static GPtrArray *trace_sizes(const fitted_t *fitted, sample_t sample)
{
    const model_t *model = &fitted->model;
    GPtrArray *strokes = arena_list();
    for (guint piece = 0; piece < model->pieces; piece++) {
        GPtrArray *stroke = arena_list();
        range_t sizes = model->piece[piece].sizes;
        if (sizes.least == 0) {
            sample.size = 0;
            add_point(stroke, model, sample, 0);
            sizes.least = least_positive_size(fitted);
        }
        for (int step = 0; step <= CURVE_STEPS; step++) {
            sample.size = fmin(sizes.most, sizes.least * pow(sizes.most / sizes.least,
                                                             (double)step / CURVE_STEPS));
            add_point(stroke, model, sample, sample.size);
        }
        list_add(strokes, stroke);
    }
    return strokes;
}

/* At whole numbers of ranks, and on each side of every power of two, where a tree gains a round. */
static GPtrArray *trace_ranks(const model_t *model)
{
    GPtrArray *stroke = arena_list();
    sample_t sample = {.ranks = model->ranks.least};
    while (sample.ranks < model->ranks.most) {
        add_point(stroke, model, sample, sample.ranks);
        double next_power = exp2(floor(log2(sample.ranks)) + 1);
        double step = 2 * sample.ranks == next_power ? 1 : ceil(sample.ranks / CURVE_STEPS);
        sample.ranks = fmin(sample.ranks + step, next_power);
    }
    sample.ranks = model->ranks.most;
    add_point(stroke, model, sample, sample.ranks);
    GPtrArray *strokes = arena_list();
    list_add(strokes, stroke);
    return strokes;
}

/* `rows` are those of one operation, and one kind of model. */
static figure_t *chart(const study_t *view, const GPtrArray *rows, const char *y)
{
    const fit_t *fit = view->view->findings->fit;
    const row_t *first = rows->pdata[0];
    model_kind_t kind = first->fitted->subject->method.kind;
    figure_t *figure = figure_new(view, y, PLACE_NONE);
    figure->results = arena_list();
    LIST_FOR_EACH (const row_t, row, rows) {
        /* Runs without arithmetic lie just under the others, and would only blur them. */
        if (!row->sample->is_no_op || !row->fitted->model.has[COEFFICIENT_TC]) {
            list_add(figure->results, row->result);
        }
    }
    figure->x = kind == MODEL_BARRIER ? fit->ranks : rows_size_column(fit);
    figure->x_label = kind == MODEL_BARRIER ? "ranks" : "size";
    if (select_groups_by(figure->results, LIBRARY)->len > 1) {
        list_add(kind == MODEL_COLLECTIVE ? figure->panels : figure->series, LIBRARY);
    }
    if (kind == MODEL_COLLECTIVE) {
        list_add(figure->series, fit->ranks);
    }
    LIST_FOR_EACH (const char, format, fit->formats) {
        names_add(figure->formats, format);
    }
    return figure;
}

static void add_charts(GPtrArray *figures, const study_t *view, const GPtrArray *rows)
{
    const fitted_t *first = ((const row_t *)rows->pdata[0])->fitted;
    const char *op = first->subject->op;
    const char *name = arena_printf("%s %s", view->view->findings->fit->name, op);
    figure_t *times = chart(view, rows, "measured");
    const char *title =
        select_groups_by(times->results, LIBRARY)->len > 1 ? op : subject_title(first->subject);
    times->name = figure_file_name(arena_printf("%s fit", name));
    times->title = title;
    times->y_label = first->metric;
    times->caption = "Marks are runs, and lines are the fitted models.";
    times->curves = g_hash_table_new(NULL, NULL);
    bool has_model = false;
    LIST_FOR_EACH (const row_t, row, rows) {
        const fitted_t *fitted = row->fitted;
        has_model = has_model || fitted->refusal == NULL;
        GPtrArray *strokes = arena_list();
        if (fitted->refusal == NULL) {
            strokes = fitted->model.kind == MODEL_BARRIER ? trace_ranks(&fitted->model)
                                                          : trace_sizes(fitted, *row->sample);
        }
        g_hash_table_insert(times->curves, row->result, strokes);
    }
    list_add(figures, times);
    if (has_model) {
        figure_t *residuals = chart(view, rows, "residual");
        residuals->name = figure_file_name(arena_printf("%s residuals", name));
        residuals->title = arena_printf("%s: residuals", title);
        residuals->caption = "(fitted - measured) / measured.";
        residuals->is_detail = true;
        list_add(figures, residuals);
    }
}

GPtrArray *fit_charts(const findings_t *findings)
{
    study_t *view = view_make(findings, LEVEL_RUN);
    g_autoptr(GHashTable) rows_of = g_hash_table_new(NULL, NULL);
    study_add_column(view, LIBRARY, DIMENSION_NONE);
    LIST_FOR_EACH (row_t, row, view->view->rows) {
        const subject_t *subject = row->fitted->subject;
        result_set_cell(row->result, LIBRARY, subject->library);
        result_set_cell(row->result, OPERATION, subject->op);
        result_set_cell(row->result, SHAPE, model_kind_names[subject->method.kind]);
        result_set_cell(row->result, "experiment", fit_experiment_of(subject));
        g_hash_table_insert(rows_of, row->result, row);
    }
    GPtrArray *figures = arena_list();
    GPtrArray *groups = select_groups(view->results, NAMES("experiment", OPERATION, SHAPE));
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        GPtrArray *rows = arena_list();
        bool has_times = false;
        LIST_FOR_EACH (const result_t, result, group) {
            const row_t *row = g_hash_table_lookup(rows_of, result);
            list_add(rows, row);
            has_times = has_times || row->fitted->used > 0;
        }
        if (has_times) {
            add_charts(figures, view, rows);
        }
    }
    return figures;
}
