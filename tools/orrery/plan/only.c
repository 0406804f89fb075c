#include "tools/orrery/plan/only.h"

#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

static yaml_t *gather_values(const GPtrArray *choices)
{
    yaml_t *where = yaml_new(YAML_MAP, PLACE_NONE);
    LIST_FOR_EACH (const yaml_t, choice, choices) {
        const yaml_t *entry = choice->items->pdata[0];
        if (yaml_get(where, entry->key) == NULL) {
            yaml_put(where, entry->key, 0, yaml_new(YAML_LIST, entry->place));
        }
        list_extend(yaml_get(where, entry->key)->items, yaml_as_list(entry));
    }
    return where;
}

bool only_narrow(plan_t *plan, const GPtrArray *choices, GError **error)
{
    GPtrArray *unmatched = arena_list();
    GPtrArray *results =
        select_where(plan->study, plan->study->results, gather_values(choices), unmatched, error);
    if (results == NULL) {
        return false;
    }
    if (unmatched->len > 0) {
        return FAIL(error, "%s", (const char *)unmatched->pdata[0]);
    }
    GPtrArray *runs = arena_list();
    LIST_FOR_EACH (const result_t, result, results) {
        list_add(runs, plan->runs->pdata[result->id - 1]);
    }
    plan->runs = runs;
    study_narrow(plan->study, results);
    return true;
}
