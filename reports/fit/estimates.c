/* The time of a list of calls by their models, and how far that may be trusted. */
#include "reports/fit/findings.h"
#include "support/arena.h"
#include "support/list.h"

/* A time within this share of that of the least measured size is mostly start-up, which is known.
 */
#define NEAR_LEAST_SIZE 0.1

interval_t script_predict(const findings_t *findings, const script_t *script)
{
    g_autofree double *margins = g_new0(double, findings->models->len);
    double time = 0;
    LIST_FOR_EACH (const call_t, call, script->calls) {
        const fitted_t *fitted = findings->models->pdata[call->subject->index];
        interval_t one =
            model_predict(&fitted->model, (sample_t){.size = call->size, .ranks = script->ranks});
        time += call->count * one.value;
        margins[call->subject->index] += call->count * (one.high - one.value);
    }
    double margin = 0;
    for (guint i = 0; i < findings->models->len; i++) {
        margin = hypot(margin, margins[i]);
    }
    return (interval_t){time, time - margin, time + margin};
}

static bool is_extrapolated(const fitted_t *fitted, sample_t call)
{
    const model_t *model = &fitted->model;
    sample_t least = {.size = model->piece[0].sizes.least, .ranks = call.ranks};
    if (operation_is_collective(fitted->subject->operation) &&
        (call.ranks < model->ranks.least || call.ranks > model->ranks.most)) {
        return true;
    }
    return call.size > model->piece[model->pieces - 1].sizes.most ||
           (call.size < least.size &&
            model_predict(model, call).value <
                (1 - NEAR_LEAST_SIZE) * model_predict(model, least).value);
}

/* Why the model gives no time for the call; or NULL. */
static const char *why_no_time(const fitted_t *fitted, sample_t call)
{
    const model_t *model = &fitted->model;
    if (fitted->refusal != NULL) {
        return "is refused";
    }
    if (!model_kind_has_size(model->kind) && call.size != model->piece[0].sizes.most) {
        return arena_printf("is for %s only; sweep the size",
                            study_format_size(model->piece[0].sizes.most));
    }
    return model_predict(model, call).value < 0 ? "gives a negative time so far from its runs"
                                                : NULL;
}

static void check_call(estimate_t *estimate, const fitted_t *fitted, sample_t call)
{
    const char *op = fitted->subject->op;
    const char *reason = why_no_time(fitted, call);
    if (reason != NULL) {
        estimate->refusal = arena_printf("the model of %s %s", op, reason);
    } else if (is_extrapolated(fitted, call)) {
        names_add(estimate->doubts, arena_printf("%s is extrapolated", op));
    } else if (model_is_at_switch(&fitted->model, call.size)) {
        names_add(estimate->doubts, arena_printf("%s is near a switch", op));
    }
}

static void read_emulated(estimate_t *estimate, const yaml_t *metric, const result_t *run)
{
    estimate->metric = metric != NULL ? metric->text : "communication";
    if (!result_is_ok(run)) {
        return;
    }
    estimate->emulated = findings_time_of(run, estimate->metric);
    if (metric == NULL && isnan(estimate->emulated)) {
        estimate->metric = "time less compute";
        estimate->emulated = findings_time_of(run, "time") - findings_time_of(run, "compute");
    }
}

estimate_t *estimate_make(const findings_t *findings, const script_t *script, const yaml_t *metric,
                          const result_t *run)
{
    estimate_t *estimate = ARENA_MAKE(estimate_t, .script = script, .time = INTERVAL_NONE,
                                      .emulated = NAN, .doubts = arena_list());
    LIST_FOR_EACH (const call_t, call, script->calls) {
        const fitted_t *fitted = findings->models->pdata[call->subject->index];
        if (call->count > 0 || fitted->refusal != NULL) {
            check_call(estimate, fitted, (sample_t){.size = call->size, .ranks = script->ranks});
        }
    }
    if (estimate->refusal == NULL) {
        estimate->time = script_predict(findings, script);
        estimate->time.low = fmax(0, estimate->time.low);
    }
    read_emulated(estimate, metric, run);
    return estimate;
}
