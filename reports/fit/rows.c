#include "reports/fit/rows.h"

#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

const char *const level_names[] = {"model", "ranks", "run", "estimate", NULL};

/* N stands for the number of a piece. A time for each byte has the unit of a time. */
static const struct {
    const char *name;
    level_t level;
    const char *unit;
} known_values[] = {{"ts", LEVEL_RANKS, "s"},
                    {"tb", LEVEL_RANKS, "s"},
                    {"tc", LEVEL_RANKS, "s"},
                    {"bandwidth", LEVEL_RANKS, "B/s"},
                    {"half_peak", LEVEL_RANKS, "B"},
                    {"performance", LEVEL_RANKS, "1/s"},
                    {"traffic", LEVEL_RANKS, ""},
                    {"aggregate_bandwidth", LEVEL_RANKS, "B/s"},
                    {"aggregate_performance", LEVEL_RANKS, "1/s"},
                    {"tb_over_tc", LEVEL_RANKS, ""},
                    {"peak_bandwidth", LEVEL_MODEL, "B/s"},
                    {"peak_performance", LEVEL_MODEL, "1/s"},
                    {"rms_error", LEVEL_MODEL, METRIC_PERCENT},
                    {"worst_error", LEVEL_MODEL, METRIC_PERCENT},
                    {"runs", LEVEL_MODEL, ""},
                    {"pieces", LEVEL_MODEL, ""},
                    {"ts.N.a", LEVEL_MODEL, "s"},
                    {"ts.N.b", LEVEL_MODEL, "s"},
                    {"tb.N.a", LEVEL_MODEL, "s"},
                    {"tb.N.b", LEVEL_MODEL, "s"},
                    {"tc.a", LEVEL_MODEL, "s"},
                    {"tc.b", LEVEL_MODEL, "s"},
                    {"ts.N", LEVEL_MODEL, "s"},
                    {"tb.N", LEVEL_MODEL, "s"},
                    {"bandwidth.N", LEVEL_MODEL, "B/s"},
                    {"switch.N.from", LEVEL_MODEL, "B"},
                    {"switch.N.to", LEVEL_MODEL, "B"},
                    {"measured", LEVEL_RUN, "s"},
                    {"fitted", LEVEL_RUN, "s"},
                    {"residual", LEVEL_RUN, METRIC_PERCENT},
                    {"saving", LEVEL_RUN, METRIC_PERCENT},
                    {"estimate", LEVEL_ESTIMATE, "s"},
                    {"emulated", LEVEL_ESTIMATE, "s"},
                    {"estimate_error", LEVEL_ESTIMATE, METRIC_PERCENT}};

/* Its place in the table, or -1. */
static int find_known(const char *name)
{
    g_autofree char *general = g_strdup(name);
    char *dot = strchr(general, '.');
    if (dot != NULL && dot[1] == 'N') {
        return -1;
    }
    if (dot != NULL && dot[1] >= '1' && dot[1] <= '0' + MODEL_MOST_PIECES) {
        dot[1] = 'N';
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known_values); i++) {
        if (strcmp(known_values[i].name, general) == 0) {
            return (int)i;
        }
    }
    return -1;
}

bool rows_find_value(const yaml_t *name, level_t *level, const char **unit, GError **error)
{
    int known = find_known(name->text);
    if (known < 0) {
        GPtrArray *names = arena_list();
        for (size_t i = 0; i < G_N_ELEMENTS(known_values); i++) {
            list_add(names, arena_take(g_strdelimit(g_strdup(known_values[i].name), "N", '1')));
        }
        return FAIL_AT(error, name->place, "a fit has no value '%s'; %s", name->text,
                       names_suggest(names, name->text));
    }
    *level = known_values[known].level;
    *unit = known_values[known].unit;
    return true;
}

const char *rows_size_column(const fit_t *fit)
{
    return strstr(fit->size, "${") != NULL ? "fit.bytes" : fit->size;
}

const char *rows_growth_cell(const char *coefficient)
{
    return arena_printf("%s.growth", coefficient);
}

const fit_value_t *row_value(const row_t *row, const char *name)
{
    return LIST_FIND(fit_value_t, row->values, name, name);
}

static void put_noted(row_t *row, const char *name, interval_t interval, const char *note)
{
    if (isfinite(interval.value)) {
        fit_value_t *value =
            ARENA_MAKE(fit_value_t, name, known_values[find_known(name)].unit, interval, note);
        metric_t *metric = ARENA_MAKE(metric_t, name, interval.value, value->unit);
        list_add(row->values, value);
        list_add(row->result->metrics, metric);
    }
}

static void put(row_t *row, const char *name, interval_t interval)
{
    put_noted(row, name, interval, "");
}

/* For a value that has no interval. */
static interval_t bare(double value)
{
    return (interval_t){value, NAN, NAN};
}

/* `shown` are the runs whose cells it takes. Any of the subject's runs may change its values. */
static row_t *add_row(GPtrArray *rows, const fit_t *fit, const fitted_t *fitted,
                      const GPtrArray *shown)
{
    row_t *row = ARENA_MAKE(row_t, result_derive(shown), fitted, NULL, arena_list());
    row->result->sources = fitted->subject->common->sources;
    result_set_cell(row->result, fit->op, fitted->subject->op);
    bool has_size = operation_has_size(fitted->subject->operation);
    result_set_cell(row->result, rows_size_column(fit),
                    has_size ? result_cell(row->result, fit->size) : "");
    if (fitted->refusal != NULL) {
        row->result->status = STATUS_REFUSED;
        row->result->message = arena_printf("the model of %s is refused: %s",
                                            subject_title(fitted->subject), fitted->refusal);
    }
    list_add(rows, row);
    return row;
}

static void put_metrics(row_t *row, const model_t *model, const fit_point_t *point)
{
    double ranks = point->sample.ranks;
    interval_t ts = model_coefficient(model, COEFFICIENT_TS, 0, ranks);
    interval_t tb =
        model_coefficient(model, COEFFICIENT_TB, model_telling_piece(model, COEFFICIENT_TB), ranks);
    interval_t tc = model_coefficient(model, COEFFICIENT_TC, 0, ranks);
    put(row, "ts", ts);
    put(row, "tb", tb);
    put(row, "tc", tc);
    put(row, "bandwidth", interval_divide(interval_exact(1), tb));
    put(row, "half_peak", model_half_peak(model, ranks));
    put(row, "performance", interval_divide(interval_exact(1), ts));
    put_noted(row, "traffic", bare(point->traffic), row->fitted->subject->traffic_text);
    put(row, "aggregate_bandwidth", interval_divide(interval_exact(point->traffic), tb));
    put(row, "aggregate_performance", interval_divide(interval_exact(point->traffic), ts));
    put(row, "tb_over_tc", model_tb_over_tc(model, ranks));
}

static void add_ranks_rows(GPtrArray *rows, const fit_t *fit, const fitted_t *fitted)
{
    const subject_t *subject = fitted->subject;
    LIST_FOR_EACH (const GPtrArray, group, select_groups_by(subject->common->sources, fit->ranks)) {
        row_t *row = add_row(rows, fit, fitted, group);
        guint first = 0;
        g_ptr_array_find(subject->common->sources, group->pdata[0], &first);
        const fit_point_t *point = subject->points->pdata[first];
        if (fitted->refusal == NULL && point->sample.ranks >= fitted->model.ranks.least &&
            point->sample.ranks <= fitted->model.ranks.most) {
            put_metrics(row, &fitted->model, point);
        }
    }
}

static const char *describe_growth(const piece_t *piece, coefficient_t which)
{
    const char *family = growth_family(piece->growth[which]);
    return piece->rival[which] == piece->growth[which]
               ? family
               : arena_printf("%s or %s", family, growth_family(piece->rival[which]));
}

static void put_coefficient(row_t *row, const model_t *model, coefficient_t which, guint piece)
{
    const char *name = which == COEFFICIENT_TC
                           ? coefficient_names[which]
                           : arena_printf("%s.%u", coefficient_names[which], piece + 1);
    if (!model_kind_has_ranks(model->kind)) {
        if (which != COEFFICIENT_TC) {
            put(row, name, model_part(model, which, piece, false));
        }
        return;
    }
    growth_t growth = model->piece[piece].growth[which];
    const char *family = describe_growth(&model->piece[piece], which);
    result_set_cell(row->result, rows_growth_cell(name), family);
    if (piece == model_telling_piece(model, which)) {
        result_set_cell(row->result, rows_growth_cell(coefficient_names[which]), family);
    }
    put_noted(row, arena_printf("%s.a", name), model_part(model, which, piece, false), family);
    if (growth != GROWTH_CONSTANT) {
        put_noted(row, arena_printf("%s.b", name), model_part(model, which, piece, true),
                  growth_text(growth));
    }
}

static void put_pieces(row_t *row, const model_t *model)
{
    put(row, "pieces", bare(model->pieces));
    for (guint piece = 0; piece < model->pieces; piece++) {
        guint number = piece + 1;
        for (coefficient_t which = 0; which < COEFFICIENT_COUNT; which++) {
            if (model->has[which] && (which != COEFFICIENT_TC || piece == 0)) {
                put_coefficient(row, model, which, piece);
            }
        }
        if (!model_kind_has_ranks(model->kind)) {
            put(row, arena_printf("bandwidth.%u", number),
                interval_divide(interval_exact(1),
                                model_part(model, COEFFICIENT_TB, piece, false)));
        }
        if (number < model->pieces) {
            put(row, arena_printf("switch.%u.from", number), bare(model->piece[piece].sizes.most));
            put(row, arena_printf("switch.%u.to", number), bare(model->piece[number].sizes.least));
        }
    }
}

static void put_peak(row_t *row, const fit_t *fit, const GPtrArray *by_ranks, const char *metric)
{
    const row_t *peak = NULL;
    const char *aggregate = arena_printf("aggregate_%s", metric);
    LIST_FOR_EACH (const row_t, other, by_ranks) {
        const fit_value_t *value = row_value(other, aggregate);
        if (value != NULL &&
            (peak == NULL || value->interval.value > row_value(peak, aggregate)->interval.value)) {
            peak = other;
        }
    }
    if (peak != NULL) {
        put_noted(row, arena_printf("peak_%s", metric), row_value(peak, aggregate)->interval,
                  arena_printf("p = %s", result_cell(peak->result, fit->ranks)));
    }
}

static void add_model_row(GPtrArray *rows, const fit_t *fit, const fitted_t *fitted)
{
    const model_t *model = &fitted->model;
    row_t *row = add_row(rows, fit, fitted, fitted->subject->common->sources);
    if (fitted->refusal != NULL) {
        return;
    }
    put_pieces(row, model);
    GPtrArray *by_ranks = arena_list();
    add_ranks_rows(by_ranks, fit, fitted);
    put_peak(row, fit, by_ranks, "bandwidth");
    put_peak(row, fit, by_ranks, "performance");
    put(row, "rms_error", bare(100 * model->rms_error));
    put(row, "worst_error", bare(100 * model->worst_error));
    put_noted(row, "runs", bare(fitted->used),
              fitted->left_out != NULL ? arena_printf("without %s", fitted->left_out) : "");
}

/* The most that a composition saves at that point, or 0; none if no point could be tried. */
static void put_saving(row_t *row, const findings_t *findings, guint point)
{
    double saving = 0;
    const char *best = "";
    bool has_tried = false;
    for (guint i = 0; i < findings->duels->len; i++) {
        const composition_t *composition = findings->fit->compositions->pdata[i];
        if (composition->primitive != row->fitted->subject) {
            continue;
        }
        const duel_t *duels = findings->duels->pdata[i];
        duel_t duel = duels[point];
        has_tried = has_tried || composition_was_tried(composition, duels);
        if (duel.outcome == OUTCOME_QUICKER && duel.fitted_saving > saving) {
            saving = duel.fitted_saving;
            best = composition->text;
        }
    }
    if (has_tried) {
        put_noted(row, "saving", bare(100 * saving), best);
    }
}

static void add_run_rows(GPtrArray *rows, const findings_t *findings, const fitted_t *fitted)
{
    for (guint i = 0; i < fitted->subject->points->len; i++) {
        const fit_point_t *point = fitted->subject->points->pdata[i];
        sample_t sample = fitted->samples[i];
        GPtrArray *alone = arena_list();
        list_add(alone, point->run);
        row_t *row = add_row(rows, findings->fit, fitted, alone);
        row->sample = &fitted->samples[i];
        put_noted(row, "measured", bare(sample.time), fitted->metric);
        if (fitted->refusal == NULL && !isnan(sample.time)) {
            put(row, "fitted", model_predict(&fitted->model, sample));
            put(row, "residual", bare(100 * model_residual(&fitted->model, sample)));
            put_saving(row, findings, i);
        }
    }
}

static void add_estimate_row(GPtrArray *rows, const estimate_t *estimate)
{
    GPtrArray *alone = arena_list();
    list_add(alone, estimate->script->run);
    row_t *row = ARENA_MAKE(row_t, result_derive(alone), NULL, NULL, arena_list());
    LIST_FOR_EACH (const call_t, call, estimate->script->calls) {
        list_extend(alone, call->subject->common->sources);
    }
    if (estimate->refusal != NULL) {
        row->result->status = STATUS_REFUSED;
        row->result->message = estimate->refusal;
    }
    put_noted(row, "estimate", estimate->time, names_join(estimate->doubts, "; "));
    put_noted(row, "emulated", bare(estimate->emulated), estimate->metric);
    put(row, "estimate_error", bare(100 * (estimate->time.value / estimate->emulated - 1)));
    list_add(rows, row);
}

GPtrArray *rows_make(const findings_t *findings, level_t level)
{
    GPtrArray *rows = arena_list();
    if (level == LEVEL_ESTIMATE) {
        LIST_FOR_EACH (const estimate_t, estimate, findings->estimates) {
            add_estimate_row(rows, estimate);
        }
        return rows;
    }
    LIST_FOR_EACH (const fitted_t, fitted, findings->models) {
        if (level == LEVEL_RUN) {
            add_run_rows(rows, findings, fitted);
        } else if (level == LEVEL_MODEL) {
            add_model_row(rows, findings->fit, fitted);
        } else {
            add_ranks_rows(rows, findings->fit, fitted);
        }
    }
    return rows;
}
