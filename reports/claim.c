#include "reports/claim.h"

#include "reports/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

static const char *const claim_keys[] = {"claim",  "experiment", "where",  "metric", "order",
                                         "ratio",  "value",      "within", "min",    "max",
                                         "source", "basis",      NULL};

static bool read_order(const study_t *study, claim_t *claim, const node_t *order, GError **error)
{
    const node_t *axis =
        order->kind == NODE_MAP && order->items->len == 1 ? order->items->pdata[0] : NULL;
    if (axis == NULL || axis->kind != NODE_LIST || axis->items->len < 2) {
        return FAIL_AT(error, order->place,
                       "'order' must list two or more values of one axis, from the least result "
                       "to the greatest, such as {platform: [qsnet, t3e]}");
    }
    claim->order = axis;
    list_add(claim->compared, axis->key);
    claim->steps = arena_list();
    LIST_FOR_EACH (const node_t, value, axis->items) {
        GPtrArray *step = select_by_value(study, claim->results, axis->key, value, error);
        if (step == NULL) {
            return false;
        }
        list_add(claim->steps, step);
    }
    return true;
}

static bool read_ratio(const study_t *study, claim_t *claim, const node_t *ratio, GError **error)
{
    static const char *const keys[] = {"of", "to", NULL};
    const char *example = "{of: {platform: t3e}, to: {platform: qsnet}}";
    if (!node_check_map(ratio, example, error) || !node_check_keys(ratio, keys, error)) {
        return false;
    }
    if (ratio->items->len != 2) {
        return FAIL_AT(error, ratio->place, "'ratio' needs both sides, such as %s", example);
    }
    claim->of = select_where(study, claim->results, node_get(ratio, "of"), error);
    claim->to =
        claim->of ? select_where(study, claim->results, node_get(ratio, "to"), error) : NULL;
    if (claim->to == NULL) {
        return false;
    }
    LIST_FOR_EACH (const node_t, side, ratio->items) {
        LIST_FOR_EACH (const node_t, entry, side->items) {
            list_add(claim->compared, entry->key);
        }
    }
    return true;
}

static bool read_bound(claim_t *claim, const node_t *node, double *bound, GError **error)
{
    quantity_t quantity;
    if (node == NULL) {
        return true;
    }
    if (!node_check_scalar(node, error)) {
        return false;
    }
    if (!units_parse(node->text, claim->of ? DIMENSION_NONE : DIMENSION_TIME, &quantity, error)) {
        return FAIL_WITHIN(error, node->place, node->key);
    }
    if (quantity.dimension != DIMENSION_NONE && quantity.dimension != DIMENSION_FACTOR) {
        if (claim->of != NULL) {
            return FAIL_AT(error, node->place, "a ratio has no unit; write a plain number");
        }
        if (claim->dimension != DIMENSION_NONE && claim->dimension != quantity.dimension) {
            return FAIL_AT(error, node->place, "'%s' is %s; give %s like the other bounds",
                           node->text, units_describe(quantity.dimension),
                           units_describe(claim->dimension));
        }
        claim->dimension = quantity.dimension;
    }
    *bound = quantity.value;
    return true;
}

static bool read_tolerance(claim_t *claim, const node_t *within, GError **error)
{
    double margin = 0;
    if (within != NULL && g_str_has_suffix(within->text, "%")) {
        const char *number = arena_take(g_strndup(within->text, strlen(within->text) - 1));
        if (!units_parse_as(number, DIMENSION_NONE, &margin, error)) {
            return FAIL_WITHIN(error, within->place, "within");
        }
        margin *= fabs(claim->target) / 100;
    } else if (within != NULL && claim->dimension != DIMENSION_NONE) {
        if (!units_parse_as(within->text, claim->dimension, &margin, NULL)) {
            return FAIL_AT(error, within->place,
                           "'within' must be a percentage, such as 10%%, or %s",
                           units_describe(claim->dimension));
        }
    } else if (!read_bound(claim, within, &margin, error)) {
        return false;
    }
    claim->least = claim->target - fabs(margin);
    claim->most = claim->target + fabs(margin);
    claim->expectation = within != NULL
                             ? arena_printf("%s within %s", claim->value->text, within->text)
                             : claim->value->text;
    return true;
}

static bool read_bounds(claim_t *claim, const node_t *spec, GError **error)
{
    const node_t *least = node_get(spec, "min");
    const node_t *most = node_get(spec, "max");
    const node_t *within = node_get(spec, "within");
    claim->value = node_get(spec, "value");
    int forms = (claim->order != NULL) + (claim->value != NULL) + (least != NULL || most != NULL);
    if (forms != 1 || (within != NULL && claim->value == NULL) || (claim->order && claim->of)) {
        return FAIL_AT(error, spec->place,
                       "a claim needs exactly one of: 'order'; 'value' (with 'within'); 'min' or "
                       "'max'. The last two may be about a 'ratio'");
    }
    if (claim->value != NULL) {
        return read_bound(claim, claim->value, &claim->target, error) &&
               read_tolerance(claim, within, error);
    }
    claim->expectation = least && most ? arena_printf("%s to %s", least->text, most->text)
                         : least       ? arena_printf("at least %s", least->text)
                         : most        ? arena_printf("at most %s", most->text)
                                       : "in rising order";
    return read_bound(claim, least, &claim->least, error) &&
           read_bound(claim, most, &claim->most, error);
}

static bool read_provenance(claim_t *claim, const node_t *spec, GError **error)
{
    static const char *const bases[] = {"calibrated", "predicted", NULL};
    if (!node_read_text(spec, "source", &claim->source, error) ||
        !node_read_text(spec, "basis", &claim->basis, error)) {
        return false;
    }
    if (claim->basis != NULL && !g_strv_contains(bases, claim->basis)) {
        return FAIL_AT(error, node_get(spec, "basis")->place, "unknown basis '%s'; %s",
                       claim->basis, names_suggest(names_from(bases), claim->basis));
    }
    return claim->source == NULL || claim->basis != NULL ||
           FAIL_AT(error, node_get(spec, "source")->place,
                   "say whether the platform was tuned to this source: add 'basis: calibrated' or "
                   "'basis: predicted'");
}

claim_t *claim_parse(const study_t *study, const request_t *request, GError **error)
{
    const node_t *spec = request->spec;
    const node_t *order = node_get(spec, "order");
    const node_t *ratio = node_get(spec, "ratio");
    claim_t *claim = ARENA_NEW(claim_t);
    *claim = (claim_t){.metric = node_get(spec, "metric"),
                       .compared = arena_list(),
                       .least = -INFINITY,
                       .most = INFINITY};
    if (claim->metric == NULL) {
        claim->metric = node_new_scalar("time", spec->place);
    }
    if (!node_check_map(spec, "{metric: latency, max: 10us}", error) ||
        !node_check_keys(spec, claim_keys, error) || !node_check_scalar(claim->metric, error) ||
        !node_read_text(spec, "claim", &claim->text, error) ||
        !read_provenance(claim, spec, error)) {
        return NULL;
    }
    claim->results = select_for_request(study, request, error);
    if (claim->results == NULL || (order != NULL && !read_order(study, claim, order, error)) ||
        (ratio != NULL && !read_ratio(study, claim, ratio, error)) ||
        !read_bounds(claim, spec, error)) {
        return NULL;
    }
    if (claim->text == NULL) {
        claim->text = arena_printf("%s%s is %s", ratio != NULL ? "the ratio of " : "",
                                   claim->metric->text, claim->expectation);
    }
    return claim;
}

bool claim_check_unit(const claim_t *claim, const char *unit, GError **error)
{
    dimension_t dimension = units_dimension_of_base(unit);
    bool has_number = (isfinite(claim->least) && claim->least != 0) ||
                      (isfinite(claim->most) && claim->most != 0);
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
