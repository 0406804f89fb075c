/* Whether a composition beats its primitive. The models must say so by more than they may be wrong,
 * and the runs must agree. Nothing is concluded from a model beyond its runs. */
#include "reports/fit/findings.h"
#include "support/arena.h"
#include "support/list.h"

/* The mean time of the runs with arithmetic at that size and number of ranks. */
static double mean_time(const fitted_t *fitted, double size, double ranks)
{
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < fitted->subject->points->len; i++) {
        const sample_t *sample = &fitted->samples[i];
        if (sample->size == size && sample->ranks == ranks && !sample->is_no_op &&
            !isnan(sample->time)) {
            sum += sample->time;
            count++;
        }
    }
    return sum / count;
}

/* Along a line between the nearest runs. Below the least size a message is padded to it, since an
 * empty collective may do nothing at all. NaN if no run with those ranks is as large, or if a
 * switch lies between the nearest. */
static double measured_time(const fitted_t *fitted, double *size, double ranks)
{
    range_t nearest = {-INFINITY, INFINITY};
    for (guint i = 0; i < fitted->subject->points->len; i++) {
        const sample_t *sample = &fitted->samples[i];
        if (sample->ranks == ranks && !sample->is_no_op && !isnan(sample->time)) {
            nearest.least =
                sample->size <= *size ? fmax(nearest.least, sample->size) : nearest.least;
            nearest.most = sample->size >= *size ? fmin(nearest.most, sample->size) : nearest.most;
        }
    }
    if (isinf(nearest.most) || model_is_at_switch(&fitted->model, *size)) {
        return NAN;
    }
    double above = mean_time(fitted, nearest.most, ranks);
    if (isinf(nearest.least) || nearest.least == nearest.most) {
        *size = nearest.most;
        return above;
    }
    double below = mean_time(fitted, nearest.least, ranks);
    return below + (above - below) * (*size - nearest.least) / (nearest.most - nearest.least);
}

static duel_t judge_point(const findings_t *findings, const fitted_t *primitive, sample_t sample,
                          const script_t *script)
{
    script_t padded = {script->run, script->ranks, arena_list()};
    double measured = 0;
    LIST_FOR_EACH (const call_t, call, script->calls) {
        const fitted_t *part = findings->models->pdata[call->subject->index];
        call_t *copy = ARENA_COPY(call_t, call);
        /* A message between two ranks takes as long whatever the others number. */
        double ranks = operation_is_collective(part->subject->operation) ? sample.ranks
                                                                         : part->model.ranks.least;
        measured +=
            part->refusal == NULL ? call->count * measured_time(part, &copy->size, ranks) : NAN;
        list_add(padded.calls, copy);
    }
    if (primitive->refusal != NULL || sample.is_no_op || isnan(sample.time) || isnan(measured)) {
        return (duel_t){OUTCOME_UNTRIED, NAN, NAN};
    }
    interval_t alone = model_predict(&primitive->model, sample);
    interval_t composed = script_predict(findings, &padded);
    double resolution = primitive->subject->method.resolution;
    double error = hypot(alone.high - alone.value, composed.high - composed.value) / alone.value;
    duel_t duel = {.fitted_saving = 1 - composed.value / alone.value,
                   .measured_saving =
                       1 - measured / mean_time(primitive, sample.size, sample.ranks)};
    duel.outcome = duel.measured_saving <= resolution ? OUTCOME_CONTRADICTED : OUTCOME_QUICKER;
    if (duel.fitted_saving <= 0) {
        duel.outcome = OUTCOME_SLOWER;
    } else if (duel.fitted_saving <= fmax(error, resolution)) {
        duel.outcome = OUTCOME_WITHIN_ERROR;
    }
    return duel;
}

duel_t *composition_judge(const findings_t *findings, const composition_t *composition)
{
    const fitted_t *primitive = findings->models->pdata[composition->primitive->index];
    duel_t *duels = arena_alloc(composition->scripts->len * sizeof(duel_t));
    for (guint i = 0; i < composition->scripts->len; i++) {
        duels[i] =
            judge_point(findings, primitive, primitive->samples[i], composition->scripts->pdata[i]);
    }
    return duels;
}

bool composition_was_tried(const composition_t *composition, const duel_t *duels)
{
    for (guint i = 0; i < composition->scripts->len; i++) {
        if (duels[i].outcome != OUTCOME_UNTRIED) {
            return true;
        }
    }
    return false;
}
