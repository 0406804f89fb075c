/* The tables of what an experiment's models are used for: compositions and estimates. */
#include "reports/fit/tables.h"
#include "reports/fit/words.h"
#include "reports/study/ranges.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

/* "8 B to 1 KiB": the sizes at which the composition is quicker on that many ranks. */
static const char *describe_sizes(const subject_t *primitive, const duel_t *duels, double ranks)
{
    GPtrArray *points = arena_list();
    for (guint i = 0; i < primitive->points->len; i++) {
        sample_t sample = ((const fit_point_t *)primitive->points->pdata[i])->sample;
        if (sample.ranks == ranks && !sample.is_no_op) {
            ranges_add(points, sample.size,
                       model_kind_has_size(primitive->method.kind) ? study_format_size(sample.size)
                                                                   : "",
                       duels[i].outcome == OUTCOME_QUICKER);
        }
    }
    return ranges_describe(points, true);
}

static const char *describe_shares(range_t shares)
{
    const char *least = arena_printf("%.0f%%", 100 * shares.least);
    const char *most = arena_printf("%.0f%%", 100 * shares.most);
    return strcmp(least, most) == 0 ? least : arena_printf("%s to %s", least, most);
}

static range_t widen(range_t range, double value)
{
    return (range_t){fmin(range.least, value), fmax(range.most, value)};
}

/* A row for each number of ranks at which the composition is quicker. */
static void list_wins(grid_t *grid, const fit_t *fit, const composition_t *composition,
                      const duel_t *duels)
{
    const subject_t *primitive = composition->primitive;
    GPtrArray *groups = select_groups_by(primitive->common->sources, fit->ranks);
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        double ranks = fit_ranks_of(fit, group->pdata[0]);
        range_t fitted = {NAN, NAN};
        range_t measured = {NAN, NAN};
        for (guint i = 0; i < primitive->points->len; i++) {
            const fit_point_t *point = primitive->points->pdata[i];
            if (point->sample.ranks == ranks && duels[i].outcome == OUTCOME_QUICKER) {
                fitted = widen(fitted, duels[i].fitted_saving);
                measured = widen(measured, duels[i].measured_saving);
            }
        }
        if (!isnan(fitted.least)) {
            fit_grid_add(grid, primitive,
                         NAMES(composition->text, units_plain(ranks),
                               describe_sizes(primitive, duels, ranks), describe_shares(fitted),
                               describe_shares(measured)));
        }
    }
}

static void list_outcomes(grid_t *grid, const composition_t *composition, const duel_t *duels)
{
    GPtrArray *row = fit_grid_add(grid, composition->primitive, NAMES(composition->text));
    for (int outcome = OUTCOME_QUICKER; outcome >= OUTCOME_UNTRIED; outcome--) {
        guint count = 0;
        for (guint i = 0; i < composition->scripts->len; i++) {
            const fit_point_t *point = composition->primitive->points->pdata[i];
            count += duels[i].outcome == (outcome_t)outcome && !point->sample.is_no_op;
        }
        list_add(row, arena_printf("%u", count));
    }
}

void fit_tabulate_compositions(const findings_t *findings, const char *experiment,
                               GPtrArray *tables)
{
    const fit_t *fit = findings->fit;
    grid_t *wins =
        fit_grid_new(NAMES("is beaten by", "p", "n", "saving by the models", "by the runs"));
    grid_t *outcomes = fit_grid_new(
        NAMES("against", "quicker", "contradicted", "within error", "slower", "not tried"));
    bool has_tried = false;
    LIST_FOR_EACH (const char, library, fit_libraries(fit)) {
        for (guint i = 0; i < fit->compositions->len; i++) {
            const composition_t *composition = fit->compositions->pdata[i];
            if (strcmp(composition->primitive->library, library) == 0 &&
                strcmp(fit_experiment_of(composition->primitive), experiment) == 0) {
                list_wins(wins, fit, composition, findings->duels->pdata[i]);
                list_outcomes(outcomes, composition, findings->duels->pdata[i]);
                has_tried =
                    has_tried || composition_was_tried(composition, findings->duels->pdata[i]);
            }
        }
    }
    if (outcomes->rows->len == 1) {
        return;
    }
    bool has_wins = wins->rows->len > 1;
    const char *text = has_tried ? "None is beaten by more than the models' errors."
                                 : "No composition could be tried: each lacks a model, or runs at "
                                   "the size that it needs.";
    if (has_wins) {
        text = "At measured points where the models favour the composition by more "
               "than their errors, and the runs agree. Its time is the sum of its "
               "calls' times, which are interpolated between measured sizes.";
    }
    fit_table_add(tables, (fit_table_t){experiment, "Primitives that a composition beats", text,
                                        has_wins ? wins : NULL, TABLE_MAIN});
    fit_table_add(
        tables,
        (fit_table_t){
            experiment, "Every composition that was tried",
            "How many of the primitive's points came out each way. A point is not tried if a part "
            "has no model, or if the part's p or size lies beyond its runs or at a switch.",
            outcomes, TABLE_FOLDED});
}

/* "bcast 61%, gather 39%" */
static const char *describe_shares_of_calls(const findings_t *findings, const estimate_t *estimate)
{
    GPtrArray *parts = arena_list();
    LIST_FOR_EACH (const call_t, call, estimate->script->calls) {
        script_t part = {estimate->script->run, estimate->script->ranks, arena_list()};
        LIST_FOR_EACH (const call_t, other, estimate->script->calls) {
            if (other->subject == call->subject) {
                list_add(part.calls, other);
            }
        }
        names_add(parts,
                  arena_printf("%s %.0f%%", call->subject->op,
                               100 * script_predict(findings, &part).value / estimate->time.value));
    }
    return names_join(parts, ", ");
}

static void list_estimate(GPtrArray *cells, const findings_t *findings, const estimate_t *estimate,
                          const row_t *row)
{
    const fit_value_t *error = row_value(row, "estimate_error");
    const char *remark = estimate->refusal;
    if (remark == NULL) {
        const char *note = row_value(row, "estimate")->note;
        remark = arena_printf(
            "%s%s%s", estimate->time.value > 0 ? describe_shares_of_calls(findings, estimate) : "",
            *note != '\0' ? "; " : "", note);
    }
    list_add(cells, words_interval(row, "estimate"));
    list_add(cells, isnan(estimate->emulated) ? "none" : words_value(row, "emulated"));
    list_add(cells, error != NULL ? arena_printf("%+.1f%%", error->interval.value) : "");
    list_add(cells, remark);
}

void fit_tabulate_estimates(const findings_t *findings, const char *experiment, GPtrArray *tables)
{
    const study_t *study = findings->fit->study;
    GPtrArray *rows = rows_make(findings, LEVEL_ESTIMATE);
    GPtrArray *keys = select_keys(study, study_results_of(study, experiment), NULL);
    GPtrArray *metrics = arena_list();
    grid_t *grid = grid_new();
    GPtrArray *header = grid_add_row(grid, "estimated", "emulated", "error", "made up of", NULL);
    for (guint i = 0; i < keys->len; i++) {
        g_ptr_array_insert(header, (gint)i, keys->pdata[i]);
    }
    for (guint i = 0; i < rows->len; i++) {
        const estimate_t *estimate = findings->estimates->pdata[i];
        if (strcmp(result_cell(estimate->script->run, "experiment"), experiment) == 0) {
            GPtrArray *cells = grid_add_row(grid, NULL);
            study_add_cells(cells, study, estimate->script->run, keys);
            list_estimate(cells, findings, estimate, rows->pdata[i]);
            names_add(metrics, estimate->metric);
        }
    }
    fit_table_add(
        tables,
        (fit_table_t){
            experiment, "Communication time, estimated from the models",
            arena_printf("The sum of the listed calls' fitted times, beside the run's %s. The "
                         "interval covers only the models' errors: the sum takes each call to "
                         "start on all ranks at once, so it misses both overlap and waiting.",
                         names_join(metrics, " or ")),
            grid, TABLE_MAIN});
}
