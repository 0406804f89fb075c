#include "reports/claims/assumption.h"

#include "reports/study/ranges.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

/* What is learnt of one parameter as its values are tried. */
typedef struct survey {
    const study_t *study;
    const claim_t *claim;
    const char *parameter;
    GPtrArray *values, *origins; /* that the claim's own runs have */
    double position;             /* of the first such run's value */
    GPtrArray *points, *failures;
    bool has_effect;
} survey_t;

static bool read_assumption(claim_t *claim, const yaml_t *entry, GError **error)
{
    assumption_t *assumption = ARENA_NEW(assumption_t);
    GPtrArray *values = yaml_as_list(entry);
    assumption->tries = arena_list();
    if (!param_find(entry->key, &assumption->id, error)) {
        return FAIL_WITHIN(error, yaml_key_place(entry), NULL);
    }
    if (names_contain(claim->compared, entry->key)) {
        return FAIL_AT(error, yaml_key_place(entry),
                       "the claim compares values of %s, so it cannot assume one; remove it here",
                       entry->key);
    }
    LIST_FOR_EACH (const yaml_t, value, values) {
        param_change_t *change = ARENA_NEW(param_change_t);
        if (!yaml_check_scalar(value, error) ||
            !param_change_parse(entry->key, value->text, value->place, change, error)) {
            return false;
        }
        list_add(assumption->tries, change);
    }
    list_add(claim->assumptions, assumption);
    return values->len > 0 ||
           FAIL_AT(error, entry->place, "'%s' is an empty list; give values to try", entry->key);
}

bool assumptions_read(claim_t *claim, const yaml_t *assumes, GError **error)
{
    claim->assumptions = arena_list();
    if (assumes == NULL) {
        return true;
    }
    if (claim->is_only_shown) {
        return FAIL_AT(error, assumes->place,
                       "'assumes' needs a claim that can fail; add 'within'");
    }
    if (!yaml_check_map(assumes, "{link.latency: [x0.5, x2]}", error)) {
        return false;
    }
    LIST_FOR_EACH (const yaml_t, entry, assumes->items) {
        if (!read_assumption(claim, entry, error)) {
            return false;
        }
    }
    return true;
}

/* The variation of each of the claim's runs; NULL if one lacks it, as in merged folders. */
static GPtrArray *find_variations(const survey_t *survey, const char *tried)
{
    g_autoptr(GHashTable) by_run = g_hash_table_new(NULL, NULL);
    LIST_FOR_EACH (variation_t, variation, survey->study->variations) {
        if (strcmp(variation->parameter, survey->parameter) == 0 &&
            strcmp(variation->tried, tried) == 0) {
            g_hash_table_insert(by_run, (void *)variation->from, variation);
        }
    }
    GPtrArray *variations = arena_list();
    LIST_FOR_EACH (const result_t, run, claim_runs(survey->claim)) {
        if (!g_hash_table_contains(by_run, run)) {
            return NULL;
        }
        list_add(variations, g_hash_table_lookup(by_run, run));
    }
    return variations;
}

static bool changes_metric(const variation_t *variation, const char *name)
{
    const metric_t *before = result_metric(variation->from, name);
    const metric_t *after = result_metric(variation->result, name);
    return before == NULL || after == NULL ||
           units_plain(before->value) != units_plain(after->value);
}

static void try_value(survey_t *survey, const setting_value_t *tried)
{
    GPtrArray *variations = find_variations(survey, tried->text);
    if (variations == NULL) {
        list_add(survey->failures,
                 arena_printf("unchecked at %s: not every run was repeated with it", tried->text));
        return;
    }
    g_autoptr(GHashTable) stand_ins = g_hash_table_new(NULL, NULL);
    GPtrArray *values = arena_list();
    LIST_FOR_EACH (const variation_t, variation, variations) {
        g_hash_table_insert(stand_ins, (void *)variation->from, variation->result);
        names_add(values, variation->after.text);
        names_add(survey->values, variation->before.text);
        names_add(survey->origins, variation->origin);
        survey->has_effect =
            survey->has_effect ||
            changes_metric(variation,
                           survey->study->view != NULL ? "time" : survey->claim->metric->text);
    }
    const variation_t *first = variations->pdata[0];
    const char *label = values->len == 1 ? first->after.text : tried->text;
    if (tried->is_factor && strcmp(label, tried->text) != 0) {
        label = arena_printf("%s (%s)", label, tried->text);
    }
    const verdict_t *verdict = claim_judge(survey->study, survey->claim, stand_ins);
    survey->position = first->before.number;
    ranges_add(survey->points, first->after.number, label, verdict->kind == VERDICT_HOLDS);
    if (verdict->kind != VERDICT_HOLDS) {
        names_add(survey->failures,
                  arena_printf("%s at %s: %s",
                               verdict->kind == VERDICT_FAILS ? "fails" : "unchecked", label,
                               verdict->evidence));
    }
}

static sensitivity_t *judge_assumption(const study_t *study, const verdict_t *nominal,
                                       const assumption_t *assumption)
{
    const setting_t *setting = &param_table[assumption->id].setting;
    survey_t survey = {.study = study,
                       .claim = nominal->claim,
                       .parameter = setting->name,
                       .values = arena_list(),
                       .origins = arena_list(),
                       .points = arena_list(),
                       .failures = arena_list()};
    bool are_factors = true;
    LIST_FOR_EACH (const param_change_t, change, assumption->tries) {
        try_value(&survey, &change->value);
        are_factors = are_factors && change->value.is_factor;
    }
    /* Where the runs' own values differ, they have a place only among factors. */
    if (survey.values->len == 1 || (survey.values->len > 1 && are_factors)) {
        ranges_add(survey.points, survey.position,
                   survey.values->len == 1 ? survey.values->pdata[0] : "x1",
                   nominal->kind == VERDICT_HOLDS);
    }
    const char *holds = ranges_describe(survey.points, setting->kind == SETTING_REAL ||
                                                           setting->kind == SETTING_WHOLE);
    if (*holds == '\0') {
        holds = "no value tried";
    } else if (!survey.has_effect) {
        holds = arena_printf("%s, with the same results", holds);
    }
    if (survey.values->len == 0) {
        list_add(survey.values, "?");
        list_add(survey.origins, "unknown");
    }
    return ARENA_MAKE(sensitivity_t, setting->name, names_join(survey.values, ", "),
                      names_join(survey.origins, ", "), holds, survey.failures);
}

GPtrArray *assumptions_judge(const study_t *study, const verdict_t *nominal)
{
    GPtrArray *sensitivities = arena_list();
    LIST_FOR_EACH (const assumption_t, assumption, nominal->claim->assumptions) {
        list_add(sensitivities, judge_assumption(study, nominal, assumption));
    }
    return sensitivities;
}
