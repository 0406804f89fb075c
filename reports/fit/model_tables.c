/* The tables of an experiment's models: formulas, metrics, intervals and residuals. */
#include "reports/fit/tables.h"
#include "reports/fit/words.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

typedef struct lister {
    const findings_t *findings;
    const fit_t *fit;
    const char *experiment;
    GPtrArray *tables;
    GPtrArray *rows[LEVEL_ESTIMATE]; /* the experiment's, library by library */
    const char *about_intervals;
} lister_t;

static GPtrArray *rows_by_library(const lister_t *lister, level_t level)
{
    GPtrArray *all = rows_make(lister->findings, level);
    GPtrArray *rows = arena_list();
    LIST_FOR_EACH (const char, library, fit_libraries(lister->fit)) {
        LIST_FOR_EACH (const row_t, row, all) {
            const subject_t *subject = row->fitted->subject;
            if (strcmp(subject->library, library) == 0 &&
                strcmp(fit_experiment_of(subject), lister->experiment) == 0) {
                list_add(rows, row);
            }
        }
    }
    return rows;
}

static void finish(const lister_t *lister, const grid_t *grid, const char *heading,
                   const char *text, prominence_t prominence)
{
    fit_table_add(lister->tables,
                  (fit_table_t){lister->experiment, heading, text, grid, prominence});
}

static bool is_line(const row_t *row)
{
    return row->fitted->refusal == NULL && !model_kind_has_ranks(row->fitted->model.kind);
}

static bool is_growing(const row_t *row)
{
    return row->fitted->refusal == NULL && model_kind_has_ranks(row->fitted->model.kind);
}

static const char *describe_sizes(const model_t *model, guint piece)
{
    range_t sizes = model->piece[piece].sizes;
    if (sizes.least < sizes.most) {
        return arena_printf("%s to %s", study_format_size(sizes.least),
                            study_format_size(sizes.most));
    }
    return sizes.most > 0 ? study_format_size(sizes.most) : "";
}

static void list_lines(const lister_t *lister)
{
    grid_t *grid =
        fit_grid_new(NAMES("sizes", "T(n)", "then a switch", "rms error", "worst error"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        const model_t *model = &row->fitted->model;
        for (guint piece = 0; is_line(row) && piece < model->pieces; piece++) {
            const char *bracket =
                piece + 1 < model->pieces
                    ? arena_printf("between %s and %s",
                                   study_format_size(model->piece[piece].sizes.most),
                                   study_format_size(model->piece[piece + 1].sizes.least))
                    : "";
            fit_grid_add(grid, row->fitted->subject,
                         NAMES(describe_sizes(model, piece), words_line(model, piece), bracket,
                               piece == 0 ? words_value(row, "rms_error") : "",
                               piece == 0 ? words_value(row, "worst_error") : ""));
        }
    }
    finish(
        lister, grid, "Fitted lines",
        "T(n) = ts + tb n for n bytes, by least squares on relative errors. A switch of protocol "
        "is known only to lie between two measured sizes.",
        TABLE_MAIN);
}

static void list_line_metrics(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("start-up ts", "asymptotic bandwidth", "half-peak length",
                                      "specific performance", "tb / tc"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_RANKS]) {
        if (is_line(row)) {
            fit_grid_add(grid, row->fitted->subject,
                         NAMES(words_interval(row, "ts"), words_interval(row, "bandwidth"),
                               words_interval(row, "half_peak"), words_interval(row, "performance"),
                               words_interval(row, "tb_over_tc")));
        }
    }
    finish(lister, grid, "Hockney's metrics",
           arena_printf("The start-up time is the first piece's, and specific performance is its "
                        "inverse. The bandwidth is 1 / tb of the last piece, and the half-peak "
                        "length is the least size that reaches half of it. %s",
                        lister->about_intervals),
           TABLE_MAIN);
}

static void list_growing(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("sizes", "ts(p)", "tb(p)", "rms error", "worst error"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        const model_t *model = &row->fitted->model;
        for (guint piece = 0; is_growing(row) && piece < model->pieces; piece++) {
            fit_grid_add(grid, row->fitted->subject,
                         NAMES(describe_sizes(model, piece),
                               words_coefficient(model, COEFFICIENT_TS, piece),
                               words_coefficient(model, COEFFICIENT_TB, piece),
                               piece == 0 ? words_value(row, "rms_error") : "",
                               piece == 0 ? words_value(row, "worst_error") : ""));
        }
    }
    finish(lister, grid, "Fitted formulas",
           "T(n, p) = ts(p) + tb(p) n for n bytes on p ranks, by least squares on relative errors. "
           "At one size, ts(p) is the whole time. "
           "A (?) marks a growth that another family of forms fits about as well. A reduction's tb "
           "includes its arithmetic, unless that is listed apart.",
           TABLE_MAIN);
}

static const char *at_most_ranks(const lister_t *lister, const fitted_t *fitted, const char *name)
{
    const char *text = "";
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_RANKS]) {
        if (row->fitted == fitted && row_value(row, name) != NULL &&
            fit_ranks_of(lister->fit, row->result) == fitted->model.ranks.most) {
            text = arena_printf("%s at p = %s", words_value(row, name),
                                units_plain(fitted->model.ranks.most));
        }
    }
    return text;
}

static void list_arithmetic(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("tc(p)", "tb / tc"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        const fitted_t *fitted = row->fitted;
        if (is_growing(row) && fitted->model.has[COEFFICIENT_TC]) {
            fit_grid_add(grid, fitted->subject,
                         NAMES(words_coefficient(&fitted->model, COEFFICIENT_TC, 0),
                               at_most_ranks(lister, fitted, "tb_over_tc")));
        }
    }
    finish(lister, grid, "Arithmetic",
           "These add tc(p) n to the formula. tc comes from pairs of runs with and without "
           "arithmetic.",
           TABLE_MAIN);
}

static const char *peak_text(const row_t *row, const char *name)
{
    const fit_value_t *value = row_value(row, name);
    return value != NULL ? arena_printf("%s at %s", words_value(row, name), value->note) : "";
}

static void list_peaks(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("traffic factor f(p)", "peak of f / tb", "peak of f / ts"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        if (is_growing(row) && row->fitted->subject->traffic_text != NULL) {
            fit_grid_add(grid, row->fitted->subject,
                         NAMES(row->fitted->subject->traffic_text, peak_text(row, "peak_bandwidth"),
                               peak_text(row, "peak_performance")));
        }
    }
    finish(lister, grid, "Peak aggregate bandwidth and specific performance",
           "The traffic factor counts the pieces of n bytes that must pass between ranks. A peak "
           "is the greatest value at a measured p.",
           TABLE_OPEN);
}

static void list_metrics_by_ranks(const lister_t *lister)
{
    grid_t *grid =
        fit_grid_new(NAMES("p", "ts", "bandwidth", "half-peak length", "specific performance",
                           "aggregate bandwidth", "aggregate performance", "tb / tc"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_RANKS]) {
        if (is_growing(row)) {
            fit_grid_add(
                grid, row->fitted->subject,
                NAMES(result_cell(row->result, lister->fit->ranks), words_interval(row, "ts"),
                      words_interval(row, "bandwidth"), words_value(row, "half_peak"),
                      words_value(row, "performance"), words_value(row, "aggregate_bandwidth"),
                      words_value(row, "aggregate_performance"), words_value(row, "tb_over_tc")));
        }
    }
    finish(
        lister, grid, "Metrics at each number of ranks",
        arena_printf("1 / tb, ts / tb and 1 / ts; the aggregates are times the traffic factor. A "
                     "cell is empty if its divisor could be zero. %s",
                     lister->about_intervals),
        TABLE_FOLDED);
}

static void list_coefficients(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("coefficient", "value", "from", "to"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        LIST_FOR_EACH (const fit_value_t, value, row->values) {
            if (units_dimension_of_base(value->unit) == DIMENSION_TIME) {
                fit_grid_add(grid, row->fitted->subject,
                             NAMES(value->name, units_format_time(value->interval.value),
                                   units_format_time(value->interval.low),
                                   units_format_time(value->interval.high)));
            }
        }
    }
    finish(lister, grid, "Confidence intervals of the coefficients",
           arena_printf("A number names a piece, and a and b are those of a + b f(p). %s",
                        lister->about_intervals),
           TABLE_FOLDED);
}

static void list_residuals(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("run", "p", "n", "measured", "fitted", "residual", ""));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_RUN]) {
        const sample_t *sample = row->sample;
        if (row->fitted->refusal == NULL) {
            const char *remark = sample->is_no_op ? "no arithmetic" : "";
            fit_grid_add(
                grid, row->fitted->subject,
                NAMES(arena_printf("%d", row->result->id), units_plain(sample->ranks),
                      model_kind_has_size(row->fitted->model.kind) ? study_format_size(sample->size)
                                                                   : "",
                      words_value(row, "measured"), words_value(row, "fitted"),
                      words_value(row, "residual"), isnan(sample->time) ? "left out" : remark));
        }
    }
    finish(lister, grid, "Residuals", "A residual is (fitted - measured) / measured.",
           TABLE_FOLDED);
}

static void list_refusals(const lister_t *lister)
{
    grid_t *grid = fit_grid_new(NAMES("model", "reason"));
    LIST_FOR_EACH (const row_t, row, lister->rows[LEVEL_MODEL]) {
        if (row->fitted->refusal != NULL) {
            fit_grid_add(
                grid, row->fitted->subject,
                NAMES(model_kind_names[row->fitted->subject->method.kind], row->fitted->refusal));
        }
    }
    finish(lister, grid, "Refused models", "", TABLE_MAIN);
}

void fit_tabulate_models(const findings_t *findings, const char *experiment, GPtrArray *tables)
{
    const subject_t *first = findings->fit->subjects->pdata[0];
    lister_t lister = {findings, findings->fit, experiment, tables,
                       .about_intervals =
                           arena_printf("Intervals are at %g%% confidence, and a value without one "
                                        "is exact to 0.05%%. Emulated runs have no noise, so they "
                                        "show how far the runs depart from the model's form.",
                                        100 * first->method.confidence)};
    for (level_t level = 0; level < LEVEL_ESTIMATE; level++) {
        lister.rows[level] = rows_by_library(&lister, level);
    }
    list_lines(&lister);
    list_line_metrics(&lister);
    list_growing(&lister);
    list_arithmetic(&lister);
    list_refusals(&lister);
    list_peaks(&lister);
    list_metrics_by_ranks(&lister);
    list_coefficients(&lister);
    list_residuals(&lister);
}
