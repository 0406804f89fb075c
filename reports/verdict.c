/* Judges a claim against the results. It holds only if it holds for every run it is about. */
#include "reports/claim.h"
#include "reports/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

/* Rounding must not decide a claim. */
#define SLACK 1e-9

typedef struct trial {
    const study_t *study;
    const claim_t *claim;
    verdict_t *verdict;
    GPtrArray *keys; /* that name a run in the evidence */
    metric_t least, most;
    int count;
} trial_t;

static const char *where(const trial_t *trial, const result_t *result)
{
    return trial->keys->len > 0
               ? arena_printf(" at %s", study_label(trial->study, result, trial->keys))
               : "";
}

static bool conclude(trial_t *trial, verdict_kind_t kind, const char *evidence)
{
    trial->verdict->kind = kind;
    trial->verdict->evidence = evidence;
    return false;
}

static bool read_metric(trial_t *trial, const result_t *result, metric_t *value)
{
    const char *name = trial->claim->metric->text;
    const metric_t *metric = result_metric(result, name);
    g_autoptr(GError) error = NULL;
    if (metric == NULL) {
        return conclude(trial, VERDICT_UNCHECKED,
                        result_is_ok(result)
                            ? arena_printf("run %d reports no %s", result->id, name)
                            : arena_printf("run %d has status %s", result->id, result->status));
    }
    *value = *metric;
    return claim_check_unit(trial->claim, metric->unit, &error) ||
           conclude(trial, VERDICT_UNCHECKED, arena_text(error->message));
}

static bool read_pair(trial_t *trial, const result_t *result, const result_t *partner,
                      metric_t *value, metric_t *other)
{
    if (partner == NULL) {
        return conclude(trial, VERDICT_UNCHECKED,
                        arena_printf("run %d has no counterpart to compare with", result->id));
    }
    return read_metric(trial, result, value) && read_metric(trial, partner, other);
}

static bool check_bounds(trial_t *trial, const result_t *result, metric_t value)
{
    const claim_t *claim = trial->claim;
    double slack = isfinite(value.value) ? SLACK * fabs(value.value) : 0;
    if (!(value.value + slack >= claim->least && value.value - slack <= claim->most)) {
        return conclude(trial, VERDICT_FAILS,
                        arena_printf("%s%s; expected %s", metric_format(&value),
                                     where(trial, result), claim->expectation));
    }
    trial->least = trial->count == 0 || value.value < trial->least.value ? value : trial->least;
    trial->most = trial->count == 0 || value.value > trial->most.value ? value : trial->most;
    trial->count++;
    return true;
}

static bool try_values(trial_t *trial)
{
    metric_t value;
    trial->keys = select_keys(trial->study, trial->claim->results, NULL);
    LIST_FOR_EACH (const result_t, result, trial->claim->results) {
        if (!read_metric(trial, result, &value) || !check_bounds(trial, result, value)) {
            return false;
        }
    }
    return true;
}

static bool try_ratios(trial_t *trial)
{
    const GPtrArray *results = trial->claim->of;
    g_autofree const result_t **partners =
        select_partners(trial->study, results, trial->claim->to, trial->claim->compared);
    trial->keys = select_keys(trial->study, results, NULL);
    for (guint i = 0; i < results->len; i++) {
        metric_t value;
        metric_t other;
        if (!read_pair(trial, results->pdata[i], partners[i], &value, &other) ||
            !check_bounds(trial, results->pdata[i],
                          (metric_t){"", value.value / other.value, ""})) {
            return false;
        }
    }
    return true;
}

static const char *describe_step(const trial_t *trial, guint step, const metric_t *value)
{
    const node_t *name = trial->claim->order->items->pdata[step];
    return arena_printf("%s (%s)", metric_format(value), name->text);
}

static bool try_step(trial_t *trial, guint step, GPtrArray *chain)
{
    const GPtrArray *results = trial->claim->steps->pdata[step];
    g_autofree const result_t **partners = select_partners(
        trial->study, results, trial->claim->steps->pdata[step + 1], trial->claim->compared);
    trial->keys = select_keys(trial->study, results, NULL);
    for (guint i = 0; i < results->len; i++) {
        metric_t lower;
        metric_t upper;
        if (!read_pair(trial, results->pdata[i], partners[i], &lower, &upper)) {
            return false;
        }
        if (!(lower.value + SLACK * fabs(lower.value) < upper.value)) {
            return conclude(trial, VERDICT_FAILS,
                            arena_printf("%s is not below %s%s", describe_step(trial, step, &lower),
                                         describe_step(trial, step + 1, &upper),
                                         where(trial, results->pdata[i])));
        }
        if (i == 0) {
            names_add(chain, describe_step(trial, step, &lower));
            names_add(chain, describe_step(trial, step + 1, &upper));
        }
    }
    return true;
}

static void judge_order(trial_t *trial)
{
    GPtrArray *chain = arena_list();
    for (guint step = 0; step + 1 < trial->claim->steps->len; step++) {
        if (!try_step(trial, step, chain)) {
            return;
        }
    }
    const GPtrArray *first = trial->claim->steps->pdata[0];
    trial->verdict->evidence = names_join(chain, " < ");
    if (first->len > 1) {
        trial->verdict->evidence = arena_printf("%s%s, and at %u more", trial->verdict->evidence,
                                                where(trial, first->pdata[0]), first->len - 1);
    }
}

static const char *describe_range(const trial_t *trial)
{
    const claim_t *claim = trial->claim;
    const char *least = metric_format(&trial->least);
    const char *most = metric_format(&trial->most);
    const char *found = least == most ? least : arena_printf("%s to %s", least, most);
    if (least == most && claim->value != NULL && claim->target != 0) {
        found = arena_printf("%s (%+.1f%%)", found, 100 * (trial->least.value / claim->target - 1));
    }
    return arena_printf("%s; expected %s", found, claim->expectation);
}

verdict_t *claim_judge(const study_t *study, const claim_t *claim)
{
    verdict_t *verdict = ARENA_NEW(verdict_t);
    *verdict = (verdict_t){claim, VERDICT_HOLDS, ""};
    trial_t trial = {.study = study, .claim = claim, .verdict = verdict, .keys = arena_list()};
    if (claim->order != NULL) {
        judge_order(&trial);
    } else if (claim->of != NULL ? try_ratios(&trial) : try_values(&trial)) {
        verdict->evidence = describe_range(&trial);
    }
    return verdict;
}

const char *verdict_word(const verdict_t *verdict)
{
    static const char *const words[] = {"holds", "FAILS", "unchecked"};
    return words[verdict->kind];
}
