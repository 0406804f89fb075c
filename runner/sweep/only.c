#include "runner/sweep/only.h"

#include "reports/select.h"
#include "support/arena.h"
#include "support/list.h"

static node_t *gather_values(const GPtrArray *choices)
{
    node_t *where = node_new(NODE_MAP, PLACE_NONE);
    LIST_FOR_EACH (const node_t, choice, choices) {
        const node_t *entry = choice->items->pdata[0];
        if (node_get(where, entry->key) == NULL) {
            node_put(where, entry->key, 0, node_new(NODE_LIST, entry->place));
        }
        g_ptr_array_extend(node_get(where, entry->key)->items, node_as_list(entry), NULL, NULL);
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
