/* When a composition is said to beat its primitive, and what else a fit's findings say, on times
 * that follow known laws. */
#include "reports/fit/charts.h"
#include "reports/fit/findings.h"
#include "reports/fit/tables.h"
#include "reports/fit/words.h"
#include "support/yaml_reader.h"
#include "tests/harness/harness.h"

static const int rank_counts[] = {2, 4, 8, 16};
static const int sizes[] = {8, 128, 2048, 32768};

/* ts + tb n, times log2 p. */
typedef struct law {
    const char *op;
    double ts, tb;
    double wobble; /* the share by which the runs are by turns slower and quicker */
} law_t;

static void add_runs(study_t *study, law_t law)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rank_counts); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
            result_t *run = result_new((int)study->results->len + 1);
            double time = (law.ts + law.tb * sizes[j]) * log2(rank_counts[i]);
            run->status = STATUS_OK;
            result_set_cell(run, "experiment", "e");
            result_set_cell(run, "op", law.op);
            result_set_cell(run, "ranks", units_plain(rank_counts[i]));
            result_set_cell(run, "bytes", units_plain(sizes[j]));
            result_add_metric(run, "latency", time * (1 + ((i + j) % 2 ? 1 : -1) * law.wobble),
                              "s");
            list_add(study->results, run);
        }
    }
}

static study_t *study_of(law_t first, law_t second, law_t third)
{
    study_t *study = study_new();
    study_add_column(study, "op", DIMENSION_NONE);
    study_add_column(study, "bytes", DIMENSION_SIZE);
    add_runs(study, first);
    add_runs(study, second);
    add_runs(study, third);
    return study;
}

static const findings_t *fit_with(const study_t *study, const char *yaml)
{
    request_t *request = ARENA_NEW(request_t); /* the fit keeps it */
    *request = (request_t){yaml_read(yaml, "s.yaml", NULL), "s.yaml",
                           names_from((const char *const[]){"e", NULL}), NULL};
    const fit_t *fit = fit_parse(study, request, NULL, arena_list(), NULL);
    INSIST(fit != NULL);
    return findings_make(fit, NULL);
}

/* For the first law's operation, by ranks and then by size. */
static const duel_t *duels_of(const findings_t *findings, const char *text)
{
    const fit_t *fit = findings->fit;
    for (guint i = 0; i < fit->compositions->len; i++) {
        const composition_t *composition = fit->compositions->pdata[i];
        if (composition->primitive->index == 0 && strcmp(composition->text, text) == 0) {
            return findings->duels->pdata[i];
        }
    }
    harness_stop(__FILE__, __LINE__, text);
}

static const duel_t *judge(const study_t *study, const char *text)
{
    return duels_of(fit_with(study, "{}"), text);
}

static const law_t bcast = {"bcast", 10e-6, 1e-9, 0};
static const law_t reduce = {"reduce", 10e-6, 1e-9, 0};

TEST(a_slow_start_up_is_beaten_only_at_small_sizes)
{
    const duel_t *duels = judge(study_of((law_t){"allreduce", 40e-6, 1e-9, 0}, reduce, bcast),
                                "reduce(n) + bcast(n)");
    CHECK_EQUAL(duels[2].outcome, OUTCOME_QUICKER);
    CHECK_NEAR(duels[2].fitted_saving, 1 - 24.096 / 42.048, 1e-9);
    CHECK_NEAR(duels[2].measured_saving, 1 - 24.096 / 42.048, 1e-9);
    CHECK_EQUAL(duels[3].outcome, OUTCOME_SLOWER);
}

TEST(a_lead_within_the_errors_of_the_models_is_not_flagged)
{
    const char *text = "reduce(n) + bcast(n)";
    law_t allreduce = {"allreduce", 22e-6, 2.2e-9, 0};
    CHECK_EQUAL(judge(study_of(allreduce, reduce, bcast), text)[1].outcome, OUTCOME_QUICKER);
    allreduce.wobble = 0.06;
    const duel_t *duels = judge(study_of(allreduce, reduce, bcast), text);
    CHECK(duels[1].measured_saving > 0.1);
    CHECK_EQUAL(duels[1].outcome, OUTCOME_WITHIN_ERROR);
}

TEST(a_lead_that_the_runs_contradict_is_not_flagged)
{
    study_t *study = study_of((law_t){"allreduce", 26e-6, 2.6e-9, 0}, reduce, bcast);
    result_add_metric(study->results->pdata[5], "latency", 2 * 20e-6, "s");
    const duel_t *duels = judge(study, "reduce(n) + bcast(n)");
    CHECK_EQUAL(duels[5].outcome, OUTCOME_CONTRADICTED);
    CHECK_EQUAL(duels[6].outcome, OUTCOME_QUICKER);
}

TEST(each_part_gets_its_own_size_and_is_never_extrapolated)
{
    law_t gather = {"gather", 10e-6, 2e-9, 0};
    const duel_t *duels = judge(study_of((law_t){"allgather", 100e-6, 50e-9, 0}, gather, bcast),
                                "gather(n) + bcast(n p)");
    double saving = 1 - (20e-6 + 2048 * 2e-9 + 8 * 2048 * 1e-9) / (100e-6 + 2048 * 50e-9);
    CHECK_NEAR(duels[10].fitted_saving, saving, 1e-9);
    CHECK_NEAR(duels[10].measured_saving, saving, 1e-9);
    CHECK_EQUAL(duels[11].outcome, OUTCOME_UNTRIED);

    duels = judge(study_of((law_t){"bcast", 100e-6, 50e-9, 0}, (law_t){"scatter", 10e-6, 4e-9, 0},
                           (law_t){"allgather", 10e-6, 8e-9, 0}),
                  "scatter(n / p) + allgather(n / p)");
    CHECK_NEAR(duels[10].fitted_saving, 1 - (20e-6 + 256 * 12e-9) / (100e-6 + 2048 * 50e-9), 1e-9);

    duels = judge(study_of((law_t){"barrier", 50e-6, 0, 0}, gather, bcast),
                  "gather(empty) + bcast(empty)");
    CHECK_NEAR(duels[0].fitted_saving, 1 - (20e-6 + 8 * 3e-9) / 50e-6, 1e-9);
}

TEST(a_model_of_one_size_does_not_stand_for_a_larger)
{
    study_t *study = study_of((law_t){"scatter", 10e-6, 8e-9, 0}, bcast, reduce);
    const findings_t *findings = fit_with(study, "{where: {bytes: 2048}}");
    const fitted_t *scatter = findings->models->pdata[0];
    INSIST(scatter->refusal == NULL);
    CHECK_NEAR(model_part(&scatter->model, COEFFICIENT_TS, 0, true).value, 26.384e-6, 1e-9);
    CHECK_EQUAL(duels_of(findings, "bcast(n p)")[3].outcome, OUTCOME_UNTRIED);

    GPtrArray *tables = arena_list();
    fit_tabulate_compositions(findings, "e", tables);
    CHECK_HAS(((const fit_table_t *)tables->pdata[0])->text, "No composition could be tried");
    CHECK(row_value(rows_make(findings, LEVEL_RUN)->pdata[0], "saving") == NULL);
}

/* Of an application that makes that one call on 4 ranks, and fails after it has given its time. */
static const estimate_t *estimate_call(const char *where, const char *call)
{
    study_t *study = study_of((law_t){"own", 10e-6, 100e-9, 0}, bcast, reduce);
    result_t *run = result_new((int)study->results->len + 1);
    run->status = STATUS_FAILED;
    result_set_cell(run, "experiment", "e");
    result_set_cell(run, "op", "app");
    result_set_cell(run, "ranks", "4");
    result_add_metric(run, "communication", 1, "s");
    list_add(study->results, run);
    study_add_column(study, "ranks", DIMENSION_NONE);
    return fit_with(study, arena_printf("{where: %s, estimate: {where: {op: app}, calls: [%s]}}",
                                        where, call))
        ->estimates->pdata[0];
}

TEST(an_estimate_says_where_its_models_have_no_runs)
{
    static const char *const cases[][3] = {
        {"{bytes: [128, 2048, 32768]}", "{op: bcast, bytes: 8}", ""},
        {"{bytes: [128, 2048, 32768]}", "{op: bcast, bytes: 1MiB}", "bcast is extrapolated"},
        {"{bytes: [128, 2048, 32768]}", "{op: own, bytes: 8}", "own is extrapolated"},
        {"{ranks: 4}", "{op: own, bytes: 8}", ""},
        {"{ranks: 2}", "{op: own, bytes: 8}", "own is extrapolated"},
        {"{bytes: 2048}", "{op: bcast}", ""},
        {"{bytes: 2048}", "{op: bcast, bytes: 1MiB}",
         "the model of bcast is for 2 KiB only; sweep the size"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const estimate_t *estimate = estimate_call(cases[i][0], cases[i][1]);
        CHECK_TEXT(estimate->refusal != NULL ? estimate->refusal : names_join(estimate->doubts, ""),
                   cases[i][2]);
        CHECK(isnan(estimate->emulated));
    }
    CHECK_NEAR(estimate_call("{bytes: 2048}", "{op: bcast}")->time.value, 2 * 12.048e-6, 1e-9);
}

TEST(the_notes_own_up_to_a_guessed_size_and_a_refusal_counts_its_lost_runs)
{
    study_t *study = study_of((law_t){"own", 0, 0, 0}, bcast, reduce);
    study_add_column(study, "words", DIMENSION_NONE);
    LIST_FOR_EACH (result_t, run, study->results) {
        result_set_cell(run, "words", arena_text(result_cell(run, "bytes")));
        result_set_cell(run, "bytes", "");
    }
    GPtrArray *notes = arena_list();
    findings_note(fit_with(study, "{size: words}"), notes);
    CHECK_HAS(names_join(notes, "\n"), "and has 0 (without 16 runs that took no time");
    CHECK_LACKS(names_join(notes, "\n"), "takes words");
    findings_note(fit_with(study, "{}"), notes);
    CHECK_HAS(names_join(notes, "\n"), "takes words for a number of bytes");
}

TEST(charts_show_a_librarys_label_as_it_is_and_skip_an_operation_without_times)
{
    study_t *study = study_of(bcast, bcast, (law_t){"own", 0, 0, 0});
    study_add_column(study, "variant", DIMENSION_NONE);
    LIST_FOR_EACH (result_t, run, study->results) {
        result_set_cell(run, "variant", run->id <= 16 ? "1st" : "2nd");
    }
    GPtrArray *figures = fit_charts(fit_with(study, "{}"));
    CHECK_EQUAL(figures->len, 2); /* bcast's times and residuals */
    const figure_t *times = figures->pdata[0];
    CHECK_TEXT(study_label(times->study, times->results->pdata[0], times->panels), "1st");
}

TEST(a_formula_has_no_term_that_only_rounding_made)
{
    study_t *study = study_of((law_t){"own", 10e-6, 1e-9, 1e-7}, bcast, reduce);
    const fitted_t *own = fit_with(study, "{}")->models->pdata[0];
    CHECK_TEXT(words_coefficient(&own->model, COEFFICIENT_TB, 0), "1 ns \xc3\x97 log2 p");
}
