#include "reports/claims/claim.h"

#include "reports/claims/assumption.h"
#include "reports/claims/comparison.h"
#include "reports/fit/view.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

const char *const claim_keys[] = {"claim",   "experiment", "where", "metric", "order",     "ratio",
                                  "value",   "within",     "min",   "max",    "published", "for",
                                  "assumes", "source",     "basis", "fit",    "growth",    NULL};

static bool read_order(const study_t *study, claim_t *claim, const yaml_t *order,
                       GPtrArray *unmatched, GError **error)
{
    const yaml_t *axis =
        order->kind == YAML_MAP && order->items->len == 1 ? order->items->pdata[0] : NULL;
    if (axis == NULL || axis->kind != YAML_LIST || axis->items->len < 2) {
        return FAIL_AT(error, order->place,
                       "'order' must list two or more values of one axis, from the least result "
                       "to the greatest, such as {platform: [qsnet, t3e]}");
    }
    claim->order = axis;
    list_add(claim->compared, axis->key);
    claim->steps = arena_list();
    LIST_FOR_EACH (const yaml_t, value, axis->items) {
        GPtrArray *step =
            select_by_value(study, claim->results, axis->key, value, unmatched, error);
        if (step == NULL) {
            return false;
        }
        list_add(claim->steps, step);
    }
    return true;
}

static bool read_ratio(const study_t *study, claim_t *claim, const yaml_t *ratio,
                       GPtrArray *unmatched, GError **error)
{
    static const char *const keys[] = {"of", "to", NULL};
    const char *example = "{of: {platform: t3e}, to: {platform: qsnet}}";
    if (!yaml_check_map(ratio, example, error) || !yaml_check_keys(ratio, keys, error)) {
        return false;
    }
    if (ratio->items->len != 2) {
        return FAIL_AT(error, ratio->place, "'ratio' needs both sides, such as %s", example);
    }
    claim->of = select_where(study, claim->results, yaml_get(ratio, "of"), unmatched, error);
    claim->to = claim->of
                    ? select_where(study, claim->results, yaml_get(ratio, "to"), unmatched, error)
                    : NULL;
    if (claim->to == NULL) {
        return false;
    }
    LIST_FOR_EACH (const yaml_t, side, ratio->items) {
        LIST_FOR_EACH (const yaml_t, entry, side->items) {
            list_add(claim->compared, entry->key);
        }
    }
    return true;
}

/* The number in "10%" or "3 points"; NULL if the text has another ending. */
static const char *number_before(const char *text, const char *suffix)
{
    return g_str_has_suffix(text, suffix)
               ? arena_take(g_strndup(text, strlen(text) - strlen(suffix)))
               : NULL;
}

static bool read_bound(claim_t *claim, const yaml_t *yaml, double *bound, GError **error)
{
    quantity_t quantity;
    if (yaml == NULL) {
        return true;
    }
    if (!yaml_check_scalar(yaml, error)) {
        return false;
    }
    const char *percent = claim->of == NULL ? number_before(yaml->text, "%") : NULL;
    claim->is_in_percent = claim->is_in_percent || percent != NULL;
    if (!units_parse(percent != NULL ? percent : yaml->text,
                     claim->of ? DIMENSION_NONE : DIMENSION_TIME, &quantity, error)) {
        return FAIL_WITHIN(error, yaml->place, yaml->key);
    }
    if (quantity.dimension != DIMENSION_NONE && quantity.dimension != DIMENSION_FACTOR) {
        if (claim->of != NULL) {
            return FAIL_AT(error, yaml->place, "a ratio has no unit; write a plain number");
        }
        if (claim->dimension != DIMENSION_NONE && claim->dimension != quantity.dimension) {
            return FAIL_AT(error, yaml->place, "'%s' is %s; give %s like the other bounds",
                           yaml->text, units_describe(quantity.dimension),
                           units_describe(claim->dimension));
        }
        claim->dimension = quantity.dimension;
    }
    *bound = quantity.value;
    return true;
}

static bool read_tolerance(claim_t *claim, const yaml_t *within, GError **error)
{
    if (!yaml_check_scalar(within, error)) {
        return false;
    }
    const char *percent = number_before(within->text, "%");
    const char *points =
        number_before(within->text, g_str_has_suffix(within->text, "s") ? "points" : "point");
    claim->is_relative = percent != NULL;
    if (percent != NULL || (points != NULL && claim->of == NULL)) {
        claim->is_in_percent = claim->is_in_percent || points != NULL;
        return units_parse_as(percent != NULL ? percent : points, DIMENSION_NONE, &claim->tolerance,
                              error) ||
               FAIL_WITHIN(error, within->place, "within");
    }
    if (claim->dimension == DIMENSION_NONE) {
        return read_bound(claim, within, &claim->tolerance, error);
    }
    return units_parse_as(within->text, claim->dimension, &claim->tolerance, NULL) ||
           FAIL_AT(error, within->place, "'within' must be a percentage, such as 10%%, or %s",
                   units_describe(claim->dimension));
}

static bool read_target(claim_t *claim, const yaml_t *within, GError **error)
{
    if (!read_bound(claim, claim->value, &claim->target, error) ||
        (within != NULL && !read_tolerance(claim, within, error))) {
        return false;
    }
    claim->tolerance = fabs(claim->tolerance);
    const char *target = claim->value != NULL ? claim->value->text : "a median error";
    claim->expectation =
        within != NULL ? arena_printf("%s within %s", target, within->text) : target;
    if (claim->value != NULL) {
        double margin = claim->tolerance * (claim->is_relative ? fabs(claim->target) / 100 : 1);
        claim->least = claim->target - margin;
        claim->most = claim->target + margin;
    }
    return true;
}

static bool check_form(const yaml_t *spec, GError **error)
{
    bool is_numberless = yaml_get(spec, "order") != NULL || yaml_get(spec, "growth") != NULL;
    int targets = (yaml_get(spec, "value") != NULL) + (yaml_get(spec, "published") != NULL);
    int forms = (yaml_get(spec, "order") != NULL) + (yaml_get(spec, "growth") != NULL) + targets +
                (yaml_get(spec, "min") != NULL || yaml_get(spec, "max") != NULL);
    return (forms == 1 && (targets == 1 || yaml_get(spec, "within") == NULL) &&
            !(is_numberless && yaml_get(spec, "ratio") != NULL)) ||
           FAIL_AT(error, spec->place,
                   "a claim needs exactly one of: 'order'; 'growth'; 'value' or 'published' (with "
                   "'within'); "
                   "'min' or 'max'. The last two may be about a 'ratio'");
}

static bool read_bounds(claim_t *claim, const yaml_t *spec, GError **error)
{
    const yaml_t *least = yaml_get(spec, "min");
    const yaml_t *most = yaml_get(spec, "max");
    if (claim->value != NULL || claim->table != NULL) {
        return read_target(claim, yaml_get(spec, "within"), error);
    }
    if (least != NULL && most != NULL) {
        claim->expectation = arena_printf("%s to %s", least->text, most->text);
    } else if (least != NULL) {
        claim->expectation = arena_printf("at least %s", least->text);
    } else if (most != NULL) {
        claim->expectation = arena_printf("at most %s", most->text);
    } else {
        claim->expectation = claim->growth != NULL ? claim->growth : "in rising order";
    }
    return read_bound(claim, least, &claim->least, error) &&
           read_bound(claim, most, &claim->most, error);
}

static bool read_growth(claim_t *claim, const yaml_t *spec, GError **error)
{
    const yaml_t *growth = yaml_get(spec, "growth");
    if (growth == NULL) {
        return true;
    }
    if (claim->study->view == NULL ||
        !g_regex_match_simple("^(t[sbc]|t[sb]\\.\\d)$", claim->metric->text, 0, 0)) {
        return FAIL_AT(error, growth->place,
                       "'growth' is about a fitted coefficient; give 'fit', and ts, tb or tc as "
                       "'metric'");
    }
    if (!yaml_read_text(spec, "growth", &claim->growth, error)) {
        return false;
    }
    if (!g_strv_contains(growth_families, claim->growth)) {
        return FAIL_AT(error, growth->place, "unknown growth '%s'; %s", claim->growth,
                       names_suggest(names_from(growth_families), claim->growth));
    }
    return true;
}

static bool read_provenance(claim_t *claim, const yaml_t *spec, GError **error)
{
    static const char *const bases[] = {"calibrated", "predicted", NULL};
    if (!yaml_read_text(spec, "source", &claim->source, error) ||
        !yaml_read_text(spec, "basis", &claim->basis, error)) {
        return false;
    }
    if (claim->basis != NULL && !g_strv_contains(bases, claim->basis)) {
        return FAIL_AT(error, yaml_get(spec, "basis")->place, "unknown basis '%s'; %s",
                       claim->basis, names_suggest(names_from(bases), claim->basis));
    }
    if (claim->is_published && claim->source == NULL) {
        return FAIL_AT(error, spec->place, "say where it was published: add 'source'");
    }
    if (claim->is_published && claim->value == NULL) {
        return claim->basis == NULL ||
               FAIL_AT(error, yaml_get(spec, "basis")->place,
                       "each row of a table has its own basis; remove this, and list the rows that "
                       "were tuned to under 'calibrated'");
    }
    return claim->source == NULL || claim->basis != NULL ||
           FAIL_AT(error, yaml_get(spec, "source")->place,
                   "say whether the platform was tuned to this source: add 'basis: calibrated' or "
                   "'basis: predicted'");
}

static bool read_scope(claim_t *claim, const yaml_t *spec, GError **error)
{
    const char *scope = "all";
    if (!yaml_read_text(spec, "for", &scope, error)) {
        return false;
    }
    claim->needs_only_some = strcmp(scope, "some") == 0;
    if (claim->needs_only_some && claim->is_published) {
        return FAIL_AT(error, yaml_get(spec, "for")->place,
                       "a published value is compared with every run; narrow them with 'where'");
    }
    return claim->needs_only_some || strcmp(scope, "all") == 0 ||
           FAIL_AT(error, yaml_get(spec, "for")->place, "'for' must be all or some");
}

static claim_t *claim_new(const study_t *study, const request_t *request)
{
    const yaml_t *spec = request->spec;
    const yaml_t *metric = yaml_get(spec, "metric");
    const yaml_t *published = yaml_get(spec, "published");
    return ARENA_MAKE(claim_t, .request = request, .study = study,
                      .metric = metric != NULL ? metric : yaml_new_scalar("time", spec->place),
                      .is_published = published != NULL,
                      .is_only_shown = published != NULL && yaml_get(spec, "within") == NULL,
                      .value = published != NULL && published->kind != YAML_MAP
                                   ? published
                                   : yaml_get(spec, "value"),
                      .compared = arena_list(), .least = -INFINITY, .most = INFINITY);
}

static const char *default_text(const claim_t *claim)
{
    const char *subject =
        arena_printf("%s%s", claim->of != NULL ? "the ratio of " : "", claim->metric->text);
    if (claim->table != NULL) {
        return arena_printf("%s follows the published table", subject);
    }
    return claim->is_only_shown ? subject
                                : arena_printf("%s is %s%s", subject, claim->expectation,
                                               claim->needs_only_some ? " in some runs" : "");
}

claim_t *claim_parse(const study_t *study, const request_t *request, GPtrArray *unmatched,
                     GError **error)
{
    const yaml_t *spec = request->spec;
    const yaml_t *order = yaml_get(spec, "order");
    const yaml_t *ratio = yaml_get(spec, "ratio");
    study = view_for_request(study, request, "metric", error);
    claim_t *claim = claim_new(study, request);
    if (study == NULL || !yaml_check_map(spec, "{metric: latency, max: 10us}", error) ||
        !yaml_check_keys(spec, claim_keys, error) || !yaml_check_scalar(claim->metric, error) ||
        !yaml_read_text(spec, "claim", &claim->text, error) || !check_form(spec, error) ||
        !read_provenance(claim, spec, error) || !read_scope(claim, spec, error) ||
        !read_growth(claim, spec, error)) {
        return NULL;
    }
    bool has_table = claim->is_published && claim->value == NULL;
    claim->results = select_for_request(study, request, unmatched, error);
    if (claim->results == NULL ||
        (order != NULL && !read_order(study, claim, order, unmatched, error)) ||
        (ratio != NULL && !read_ratio(study, claim, ratio, unmatched, error)) ||
        (has_table && !comparison_read_table(study, claim, request, error)) ||
        !read_bounds(claim, spec, error) ||
        !assumptions_read(claim, yaml_get(spec, "assumes"), error)) {
        return NULL;
    }
    claim->text = claim->text != NULL ? claim->text : default_text(claim);
    return claim;
}

GPtrArray *claim_runs(const claim_t *claim)
{
    GPtrArray *runs = arena_list();
    if (claim->order != NULL) {
        LIST_FOR_EACH (GPtrArray, step, claim->steps) {
            list_extend(runs, step);
        }
    } else if (claim->of != NULL) {
        list_extend(runs, claim->of);
        list_extend(runs, claim->to);
    } else {
        list_extend(runs, claim->results);
    }
    return claim->study->view != NULL ? view_sources(claim->study, runs) : runs;
}

bool claim_check_unit(const claim_t *claim, const char *unit, GError **error)
{
    dimension_t dimension = units_dimension_of_base(unit);
    bool has_number = (isfinite(claim->least) && claim->least != 0) ||
                      (isfinite(claim->most) && claim->most != 0) ||
                      (!claim->is_relative && claim->tolerance != 0);
    if (claim->is_in_percent && strcmp(unit, METRIC_PERCENT) != 0) {
        return FAIL_AT(error, claim->metric->place,
                       "%s is not a percentage, but the claim gives one; change the unit",
                       claim->metric->text);
    }
    if (claim->dimension == DIMENSION_NONE && claim->of == NULL && has_number &&
        (dimension == DIMENSION_TIME || dimension == DIMENSION_BANDWIDTH)) {
        return FAIL_AT(error, claim->metric->place, "%s is %s; give the claim's bounds a unit",
                       claim->metric->text, units_describe(dimension));
    }
    return claim->dimension == DIMENSION_NONE || claim->dimension == dimension ||
           FAIL_AT(error, claim->metric->place, "%s is %s, but the claim gives %s; change the unit",
                   claim->metric->text, units_describe(dimension),
                   units_describe(claim->dimension));
}
