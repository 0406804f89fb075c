#include "tools/orrery/plan/uncertainty.h"

#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/run/repeats.h"

enum {
    MOST_IN_FULL = 5 /* parameters, all of whose corners are tried */
};

/* With more parameters, the corners are the rows of a Hadamard matrix: every pair of parameters
 * meets in each of its four combinations equally often. One more has them all at the second end. */
static int end_at(guint corner, guint parameter, guint parameters)
{
    if (parameters <= MOST_IN_FULL) {
        return (int)(corner >> parameter & 1);
    }
    return corner == 1U << MOST_IN_FULL ? 1 : __builtin_parity(corner & (parameter + 1));
}

static guint count_corners(guint parameters)
{
    if (parameters > MOST_IN_FULL) {
        return (1U << MOST_IN_FULL) + 1;
    }
    return parameters > 0 ? 1U << parameters : 0;
}

/* The range is about today's machine. So a variant's factor applies to the value at the end, and a
 * variant that gives a value of its own, or another platform, keeps its value. */
static bool move_to_end(const study_t *study, run_t *run, const param_change_t *end, GError **error)
{
    const char *name = param_table[end->id].setting.name;
    const param_change_t *own = machine_change(&run->machine, end->id);
    bool is_variants = own != NULL && layer_find(run->variant_layer, name) != NULL;
    if (is_variants && !own->value.is_factor && !run->is_baseline) {
        return true;
    }
    if (end->value.is_factor) {
        return run_change(run, end, error);
    }
    if (own != NULL && study_column(study, name) != NULL && !is_variants) {
        return FAIL_AT(error, end->place,
                       "%s is swept, so its range must be factors, such as [x0.5, x2]", name);
    }
    if (!run->is_baseline && layer_find(run->variant_layer, "platform") != NULL) {
        return true;
    }
    return run_change(run, end, error) &&
           (!is_variants || !own->value.is_factor || run_change(run, own, error));
}

static bool add_corner(plan_t *plan, const run_t *from, guint corner, GError **error)
{
    run_t *run = run_copy(from);
    GPtrArray *settings = arena_list();
    for (guint i = 0; i < from->uncertain->len; i++) {
        const param_change_t *end = &((const uncertain_t *)from->uncertain->pdata[i])
                                         ->ends[end_at(corner, i, from->uncertain->len)];
        if (!move_to_end(plan->study, run, end, error)) {
            return false;
        }
        if (plan->runs->len >= PLAN_MOST_RUNS) {
            return FAIL_AT(error, end->place,
                           "these ranges make over %d runs; give fewer, or shorten the sweep",
                           PLAN_MOST_RUNS);
        }
        list_add(settings,
                 arena_printf("%s=%s", param_table[end->id].setting.name, end->value.text));
    }
    variation_t *variation = ARENA_MAKE(variation_t, from->result, run->result, UNCERTAINTY,
                                        names_join(settings, " "), {0, ""}, {0, ""}, "");
    run->result->id = (int)plan->runs->len + 1;
    list_add(plan->runs, run);
    list_add(plan->study->extra_results, run->result);
    list_add(plan->study->variations, variation);
    return true;
}

bool uncertainty_add_runs(plan_t *plan, GError **error)
{
    for (guint i = 0; i < plan->study->results->len; i++) {
        const run_t *run = plan->runs->pdata[i];
        for (guint corner = 0; corner < count_corners(run->uncertain->len); corner++) {
            if (!add_corner(plan, run, corner, error)) {
                return false;
            }
        }
    }
    return true;
}
