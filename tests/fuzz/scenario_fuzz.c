/* A scenario, as far as "orrery check" takes it. */
#include "tests/fuzz/fuzz.h"
#include "tools/orrery/plan/uncertainty.h"
#include "tools/orrery/run/child.h"

/* A long sweep reaches no code that a short one does not. */
#define MOST_RUNS 200

/* The linker puts this in the place of the only call here that would start a program. */
bool skip_probe(const run_t *run, GError **error) __asm__("__wrap_child_probe");

bool skip_probe(G_GNUC_UNUSED const run_t *run, G_GNUC_UNUSED GError **error)
{
    return true;
}

static double count_choices(const GPtrArray *layer)
{
    double count = 1;
    LIST_FOR_EACH (const binding_t, binding, layer) {
        count *= binding->values->len;
    }
    return count;
}

static double bound_runs(const block_t *block)
{
    double cases = 0;
    double variants = 0;
    LIST_FOR_EACH (const GPtrArray, one_case, block->cases) {
        cases += count_choices(one_case);
    }
    LIST_FOR_EACH (const variant_t, variant, block->variants) {
        variants += count_choices(variant->layer);
    }
    return count_choices(block->layer) * cases * variants * block->repetitions;
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    const scenario_t *scenario = scenario_load(fuzz_file(bytes, size), &error);
    g_assert((scenario != NULL) == (error == NULL));
    if (scenario == NULL) {
        return;
    }
    double runs = 0;
    LIST_FOR_EACH (const block_t, block, scenario->blocks) {
        runs += bound_runs(block);
    }
    if (runs > MOST_RUNS) {
        return;
    }
    GPtrArray *scenarios = arena_list();
    list_add(scenarios, scenario);
    plan_t *plan = plan_make(scenarios, arena_list(), &error);
    bool is_valid = plan != NULL && plan_check_requests(plan, false, &error) &&
                    plan_add_variations(plan, &error) && uncertainty_add_runs(plan, &error);
    g_assert(is_valid == (error == NULL));
    if (is_valid) {
        plan_describe_machines(plan);
    }
}
