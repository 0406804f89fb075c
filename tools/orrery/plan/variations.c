/* The extra runs that try other values of the parameters which claims assume. */
#include "reports/claims/assumption.h"
#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/plan/plan.h"
#include "tools/orrery/run/repeats.h"

#include <string.h>

/* Both tables have arena texts as keys. */
typedef struct extras {
    plan_t *plan;
    GHashTable *by_request; /* runs, by what was asked for */
    GHashTable *by_outcome; /* runs, by the value that it came to */
} extra_runs_t;

static parameter_value_t value_in(const run_t *run, param_id_t id)
{
    const char *text = machine_format(&run->machine, id);
    return (parameter_value_t){run->machine.params.values[id], text != NULL ? text : "none"};
}

static const char *outcome_key(const run_t *from, param_id_t id, parameter_value_t value)
{
    return arena_printf("%d %u %s %s", from->result->id, id, units_plain(value.number), value.text);
}

/* The run that stands for `from` with that value: itself, an earlier extra one, or a new one. NULL
 * on error. */
static run_t *vary(const extra_runs_t *extras, run_t *from, const param_change_t *tried,
                   GError **error)
{
    plan_t *plan = extras->plan;
    param_id_t id = tried->id;
    const char *request = arena_printf("%d %u %s", from->result->id, id, tried->value.text);
    if (g_hash_table_contains(extras->by_request, request)) {
        return g_hash_table_lookup(extras->by_request, request);
    }
    run_t *run = run_copy(from);
    if (!run_change(run, tried, error)) {
        return NULL;
    }
    parameter_value_t before = value_in(from, id);
    parameter_value_t after = value_in(run, id);
    const char *outcome = outcome_key(from, id, after);
    g_hash_table_insert(extras->by_outcome, (void *)outcome_key(from, id, before), from);
    if (g_hash_table_contains(extras->by_outcome, outcome)) {
        run = g_hash_table_lookup(extras->by_outcome, outcome);
    } else {
        run->result->id = (int)plan->runs->len + 1;
        list_add(plan->runs, run);
        list_add(plan->study->extra_results, run->result);
        g_hash_table_insert(extras->by_outcome, (void *)outcome, run);
    }
    g_hash_table_insert(extras->by_request, (void *)request, run);

    const char *origin = plan_origin_of(&from->machine, id);
    list_add(plan->study->variations,
             ARENA_MAKE(variation_t, from->result, run->result, param_table[id].setting.name,
                        tried->value.text, before, after,
                        arena_take(g_strndup(origin, strcspn(origin, ":")))));
    return run;
}

static bool add_assumption(const extra_runs_t *extras, const claim_t *claim,
                           const assumption_t *assumption, GError **error)
{
    plan_t *plan = extras->plan;
    GPtrArray *results = claim_runs(claim);
    assumed_t *assumed = ARENA_MAKE(assumed_t, claim->text, assumption->id, arena_list());
    list_add(plan->assumed, assumed);
    LIST_FOR_EACH (const param_change_t, tried, assumption->tries) {
        LIST_FOR_EACH (const result_t, result, results) {
            const run_t *run = vary(extras, plan->runs->pdata[result->id - 1], tried, error);
            if (run == NULL) {
                return false;
            }
            if (plan->runs->len > PLAN_MOST_RUNS) {
                return FAIL_AT(
                    error, tried->place,
                    "these values make over %d runs; try fewer, or narrow the claim with 'where'",
                    PLAN_MOST_RUNS);
            }
            list_add(assumed->runs, run);
        }
    }
    return true;
}

bool plan_add_variations(plan_t *plan, GError **error)
{
    g_autoptr(GHashTable) by_request = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_outcome = g_hash_table_new(g_str_hash, g_str_equal);
    extra_runs_t extras = {plan, by_request, by_outcome};
    if (plan->study->gathers_published) {
        return true; /* only the claims' values are wanted */
    }
    LIST_FOR_EACH (const claim_t, claim, plan->claims) {
        LIST_FOR_EACH (const assumption_t, assumption, claim->assumptions) {
            if (!add_assumption(&extras, claim, assumption, error)) {
                return false;
            }
        }
    }
    return true;
}
