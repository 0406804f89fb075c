/* Judges a claim against the results. */
#include "reports/claims/claim.h"
#include "reports/claims/comparison.h"
#include "reports/fit/view.h"
#include "reports/study/ranges.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

typedef struct trial {
    const study_t *study;
    const claim_t *claim;
    GHashTable *stand_ins;
    verdict_t *verdict;
    GPtrArray *keys;     /* that name a run in the evidence */
    GHashTable *holding; /* the runs that bear the claim out */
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

static const result_t *stand_in_for(const trial_t *trial, const result_t *result)
{
    return trial->stand_ins != NULL ? g_hash_table_lookup(trial->stand_ins, result) : result;
}

static bool conclude_for_want_of(trial_t *trial, const result_t *result, const char *name)
{
    const char *reason = result_is_ok(result)
                             ? arena_printf("run %d reports no %s", result->id, name)
                             : arena_printf("run %d has status %s", result->id, result->status);
    if (trial->study->view != NULL) {
        trial->keys = select_keys(trial->study, trial->claim->results, NULL);
        reason = result_is_ok(result)
                     ? arena_printf("the fit gives no %s%s", name, where(trial, result))
                     : result->message;
    }
    return conclude(trial, VERDICT_UNCHECKED, reason);
}

static bool read_metric(trial_t *trial, const result_t *result, metric_t *value)
{
    const char *name = trial->claim->metric->text;
    result = stand_in_for(trial, result);
    const metric_t *metric = result_metric(result, name);
    g_autoptr(GError) error = NULL;
    if (metric == NULL) {
        return conclude_for_want_of(trial, result, name);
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

static bool take_readings(trial_t *trial, const GPtrArray *results)
{
    const claim_t *claim = trial->claim;
    g_autofree const result_t **partners =
        claim->of != NULL ? select_partners(trial->study, results, claim->to, claim->compared)
                          : NULL;
    GPtrArray *readings = arena_list();
    for (guint i = 0; i < results->len; i++) {
        reading_t *reading = ARENA_NEW(reading_t);
        metric_t other = {0};
        reading->result = results->pdata[i];
        if (partners != NULL
                ? !read_pair(trial, reading->result, partners[i], &reading->value, &other)
                : !read_metric(trial, reading->result, &reading->value)) {
            return false;
        }
        if (partners != NULL) {
            reading->value = (metric_t){"", reading->value.value / other.value, ""};
        }
        list_add(readings, reading);
    }
    trial->verdict->readings = readings;
    return true;
}

/* "bytes 512 B to 1 KiB", for runs that differ only along that column; empty if none holds. */
static const char *describe_ranges(const trial_t *trial, const GPtrArray *results,
                                   const char *along)
{
    GPtrArray *points = arena_list();
    LIST_FOR_EACH (const result_t, result, results) {
        quantity_t x = {0};
        units_parse(result_cell(result, along), DIMENSION_NONE, &x, NULL);
        ranges_add(points, x.value, study_format_cell(trial->study, result, along),
                   g_hash_table_contains(trial->holding, result));
    }
    const char *ranges = ranges_describe(points, select_is_numeric(results, along));
    return *ranges != '\0' ? arena_printf("%s %s", along, ranges) : "";
}

/* Concludes a claim that needs only some of these runs. */
static void judge_some(trial_t *trial, const GPtrArray *results)
{
    GPtrArray *keys = select_keys(trial->study, results, NULL);
    const char *along = select_main_axis(results, keys);
    GPtrArray *others = select_keys(trial->study, results, NAMES(along));
    GPtrArray *places = arena_list();
    LIST_FOR_EACH (const GPtrArray, group, select_groups(results, others)) {
        const char *ranges = describe_ranges(trial, group, along);
        const char *label = study_label(trial->study, group->pdata[0], others);
        if (*ranges != '\0') {
            list_add(places, others->len > 0 ? arena_printf("%s (%s)", ranges, label) : ranges);
        }
    }
    if (places->len == 0) {
        conclude(trial, VERDICT_FAILS, arena_printf("holds in none of %u cases", results->len));
    } else {
        conclude(trial, VERDICT_HOLDS, arena_printf("holds at %s", names_join(places, "; ")));
    }
}

static bool is_within_bounds(const claim_t *claim, double value)
{
    double slack = isfinite(value) ? CLAIM_SLACK * fabs(value) : 0;
    return value + slack >= claim->least && value - slack <= claim->most;
}

static const char *describe_range(const trial_t *trial)
{
    const claim_t *claim = trial->claim;
    const metric_t *least = &((const reading_t *)trial->verdict->readings->pdata[0])->value;
    const metric_t *most = least;
    LIST_FOR_EACH (const reading_t, reading, trial->verdict->readings) {
        least = reading->value.value < least->value ? &reading->value : least;
        most = reading->value.value > most->value ? &reading->value : most;
    }
    const char *found = metric_format(least);
    if (found != metric_format(most)) {
        found = arena_printf("%s to %s", found, metric_format(most));
    } else if (claim->value != NULL && claim->target != 0) {
        found = arena_printf("%s (%+.1f%%)", found, 100 * (least->value / claim->target - 1));
    }
    return arena_printf("%s; expected %s", found, claim->expectation);
}

static void judge_bounds(trial_t *trial, const GPtrArray *results)
{
    const claim_t *claim = trial->claim;
    verdict_t *verdict = trial->verdict;
    trial->keys = select_keys(trial->study, results, NULL);
    LIST_FOR_EACH (const reading_t, reading, verdict->readings) {
        if (is_within_bounds(claim, reading->value.value)) {
            g_hash_table_add(trial->holding, (void *)reading->result);
        } else if (!claim->needs_only_some) {
            conclude(trial, VERDICT_FAILS,
                     arena_printf("%s%s; expected %s", metric_format(&reading->value),
                                  where(trial, reading->result), claim->expectation));
            return;
        }
    }
    if (claim->needs_only_some) {
        judge_some(trial, results);
        verdict->evidence =
            arena_printf("%s; over all runs %s", verdict->evidence, describe_range(trial));
    } else {
        verdict->evidence = describe_range(trial);
    }
}

static const char *describe_step(const trial_t *trial, guint step, const metric_t *value)
{
    const yaml_t *name = trial->claim->order->items->pdata[step];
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
        if (lower.value + CLAIM_SLACK * fabs(lower.value) < upper.value) {
            if (step + 2 == trial->claim->steps->len ||
                g_hash_table_contains(trial->holding, partners[i])) {
                g_hash_table_add(trial->holding, results->pdata[i]);
            }
        } else if (!trial->claim->needs_only_some) {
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

/* From the last step back, so that a run holds only if the whole chain above it does. */
static void judge_order_for_some(trial_t *trial)
{
    for (guint step = trial->claim->steps->len - 1; step-- > 0;) {
        if (!try_step(trial, step, arena_list())) {
            return;
        }
    }
    judge_some(trial, trial->claim->steps->pdata[0]);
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

static void judge_growth(trial_t *trial)
{
    const claim_t *claim = trial->claim;
    const char *cell = rows_growth_cell(claim->metric->text);
    trial->keys = select_keys(trial->study, claim->results, NULL);
    LIST_FOR_EACH (const result_t, model, claim->results) {
        const result_t *judged = stand_in_for(trial, model);
        const char *growth = result_cell(judged, cell);
        if (*growth == '\0') {
            conclude_for_want_of(trial, judged, arena_printf("growth of %s", claim->metric->text));
            return;
        }
        if (strcmp(growth, claim->growth) == 0) {
            g_hash_table_add(trial->holding, (void *)model);
        } else if (!claim->needs_only_some) {
            conclude(trial, VERDICT_FAILS,
                     arena_printf("%s%s; expected %s", growth, where(trial, model), claim->growth));
            return;
        }
    }
    if (claim->needs_only_some) {
        judge_some(trial, claim->results);
    } else {
        guint count = claim->results->len;
        conclude(trial, VERDICT_HOLDS,
                 count > 1 ? arena_printf("%s in all %u models", claim->growth, count)
                           : claim->growth);
    }
}

verdict_t *claim_judge(const study_t *study, const claim_t *claim, GHashTable *stand_ins)
{
    verdict_t *verdict =
        ARENA_MAKE(verdict_t, claim, VERDICT_HOLDS, "", arena_list(), arena_list());
    g_autoptr(GHashTable) holding = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) refitted =
        study->view != NULL && stand_ins != NULL ? view_refit(study, stand_ins) : NULL;
    trial_t trial = {study,   claim,        refitted != NULL ? refitted : stand_ins,
                     verdict, arena_list(), holding};
    const GPtrArray *results = claim->of != NULL ? claim->of : claim->results;
    if (claim->growth != NULL) {
        judge_growth(&trial);
    } else if (claim->order != NULL && claim->needs_only_some) {
        judge_order_for_some(&trial);
    } else if (claim->order != NULL) {
        judge_order(&trial);
    } else if (!take_readings(&trial, results)) {
        return verdict;
    } else if (claim->table != NULL) {
        comparison_judge_table(study, verdict);
    } else {
        judge_bounds(&trial, results);
    }
    return verdict;
}

const char *verdict_word(const verdict_t *verdict)
{
    static const char *const words[] = {"holds", "FAILS", "unchecked"};
    return words[verdict->kind];
}
