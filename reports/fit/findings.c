#include "reports/fit/findings.h"

#include "reports/fit/solve.h"
#include "support/arena.h"
#include "support/list.h"

static const result_t *stand_in_for(GHashTable *stand_ins, const result_t *run)
{
    const result_t *other = stand_ins != NULL ? g_hash_table_lookup(stand_ins, run) : NULL;
    return other != NULL ? other : run;
}

double findings_time_of(const result_t *run, const char *metric)
{
    const metric_t *found = result_metric(run, metric);
    return found != NULL && units_dimension_of_base(found->unit) == DIMENSION_TIME ? found->value
                                                                                   : NAN;
}

/* `latency`, or else the program's first time of its own, or else `time`. */
static const char *usual_metric(const GPtrArray *runs)
{
    GPtrArray *names = results_headline_metrics(runs);
    if (names_contain(names, "latency")) {
        return "latency";
    }
    LIST_FOR_EACH (const char, name, names) {
        LIST_FOR_EACH (const result_t, run, runs) {
            if (!isnan(findings_time_of(run, name))) {
                return name;
            }
        }
    }
    return "time";
}

static const char *why_left_out(const result_t *run, const char *metric)
{
    double time = findings_time_of(run, metric);
    if (!result_is_ok(run)) {
        return "did not succeed";
    }
    if (isnan(time)) {
        return arena_printf("gave no %s in seconds", metric);
    }
    return time <= 0 ? "took no time, which has no relative error" : NULL;
}

/* "2 that did not succeed" for each reason. The texts are the arena's, so equal ones are one. */
static const char *count_reasons(const GPtrArray *reasons)
{
    GPtrArray *parts = arena_list();
    LIST_FOR_EACH (const char, reason, reasons) {
        guint count = 0;
        LIST_FOR_EACH (const char, other, reasons) {
            count += other == reason;
        }
        names_add(parts, arena_printf("%s that %s", text_count(count, "run"), reason));
    }
    return parts->len > 0 ? names_join(parts, ", and ") : NULL;
}

static fitted_t *fit_subject(const fit_t *fit, const subject_t *subject, GHashTable *stand_ins)
{
    fitted_t *fitted = ARENA_MAKE(
        fitted_t, .subject = subject,
        .metric = fit->metric != NULL ? fit->metric->text : usual_metric(subject->common->sources),
        .samples = arena_alloc(subject->points->len * sizeof(sample_t)));
    g_autoptr(GArray) usable = g_array_new(FALSE, FALSE, sizeof(sample_t));
    GPtrArray *reasons = arena_list();
    for (guint i = 0; i < subject->points->len; i++) {
        const fit_point_t *point = subject->points->pdata[i];
        const result_t *run = stand_in_for(stand_ins, point->run);
        const char *reason = why_left_out(run, fitted->metric);
        fitted->samples[i] = point->sample;
        fitted->samples[i].time = reason == NULL ? findings_time_of(run, fitted->metric) : NAN;
        if (reason == NULL) {
            g_array_append_val(usable, fitted->samples[i]);
        } else {
            list_add(reasons, arena_text(reason));
        }
    }
    fitted->used = usable->len;
    fitted->left_out = count_reasons(reasons);
    fitted->refusal = solve_model(usable, subject->method, &fitted->model);
    if (fitted->refusal != NULL && fitted->left_out != NULL) {
        fitted->refusal = arena_printf("%s (without %s)", fitted->refusal, fitted->left_out);
    }
    return fitted;
}

findings_t *findings_make(const fit_t *fit, GHashTable *stand_ins)
{
    findings_t *findings = ARENA_MAKE(findings_t, fit, arena_list(), arena_list(), arena_list());
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        list_add(findings->models, fit_subject(fit, subject, stand_ins));
    }
    LIST_FOR_EACH (const composition_t, composition, fit->compositions) {
        list_add(findings->duels, composition_judge(findings, composition));
    }
    LIST_FOR_EACH (const application_t, application, fit->applications) {
        LIST_FOR_EACH (const script_t, script, application->scripts) {
            list_add(findings->estimates, estimate_make(findings, script, application->metric,
                                                        stand_in_for(stand_ins, script->run)));
        }
    }
    return findings;
}

/* Whether n is a plain number that the user did not choose, which may count anything. */
static bool has_guessed_bytes(const fit_t *fit)
{
    const column_t *column = study_column(fit->study, fit->size);
    return yaml_get(fit->request->spec, "size") == NULL && !g_str_equal(fit->size, "bytes") &&
           column != NULL && column->dimension != DIMENSION_SIZE;
}

void findings_note(const findings_t *findings, GPtrArray *notes)
{
    const char *name = findings->fit->name;
    const char *size = findings->fit->size;
    if (has_guessed_bytes(findings->fit)) {
        names_add(notes, arena_printf("fit '%s' takes %s for a number of bytes; if it counts "
                                      "something else, give a formula such as size: \"${8 * %s}\"",
                                      name, size, size));
    }
    LIST_FOR_EACH (const fitted_t, fitted, findings->models) {
        const char *title = subject_title(fitted->subject);
        if (fitted->left_out != NULL) {
            names_add(notes,
                      arena_printf("fit '%s': %s leaves out %s", name, title, fitted->left_out));
        }
        if (fitted->refusal != NULL) {
            names_add(notes, arena_printf("fit '%s': the model of %s is refused: %s", name, title,
                                          fitted->refusal));
        }
    }
    LIST_FOR_EACH (const application_t, application, findings->fit->applications) {
        guint lacking = application->runs->len - application->scripts->len;
        if (lacking > 0) {
            names_add(notes, arena_printf("fit '%s': %u of %u runs have no estimate, for want of "
                                          "a model on their machine",
                                          name, lacking, application->runs->len));
        }
    }
}
