/* orrery conform: the MPI conformance suite on one stack, as a scenario. */
#include "config/scenario/expression.h"
#include "support/arena.h"
#include "support/install.h"
#include "support/list.h"
#include "support/yaml_reader.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/run/plugin.h"

#define EAGER_LIMIT "1000"

/* The suite sends many messages of each size, so it cannot afford a long one. */
#define LONGEST_THRESHOLD 0x1p18

enum {
    MOST_THRESHOLDS = 7
};

static const char suite[] =
    "title: MPI conformance\n"
    "name: conformance\n"
    "platform: infiniband\n"
    "set: {timeout: 120s, mpi.eager_limit: " EAGER_LIMIT ", node.eager_limit: 0}\n"
    "cases:\n"
    "  - {ranks: 1}\n"
    "  - {ranks: 2}\n"
    "  - {ranks: 3, ppn: 3}\n"
    "  - {ranks: 4, network.model: flow, seed: 2}\n"
    "  - {ranks: 5, nic.queue_depth: 1, seed: 3}\n"
    "  - {ranks: 7, ppn: 3, seed: 4}\n"
    "expect: [{claim: Every check passes, metric: checks, min: 20}]\n";

/* A size among a device's parameters may be where its protocol changes. */
static const char *list_thresholds(const run_t *run)
{
    const plugin_t *plugin = run->stack->plugin;
    GPtrArray *sizes = NAMES(EAGER_LIMIT);
    for (guint i = 0; plugin != NULL && i < plugin->settings->len && sizes->len < MOST_THRESHOLDS;
         i++) {
        double value = run->device_values[i];
        if (((const setting_t *)plugin->settings->pdata[i])->dimension == DIMENSION_SIZE &&
            value >= 1 && value <= LONGEST_THRESHOLD) {
            names_add(sizes, units_plain(value));
        }
    }
    return names_join(sizes, " ");
}

static plan_t *plan_suite(const options_t *options, const char *thresholds, GError **error)
{
    yaml_t *scenario = (yaml_t *)yaml_read(suite, "conform", error);
    const yaml_t *settings =
        scenario != NULL ? recipe_read_settings(options->settings, error) : NULL;
    if (settings == NULL) {
        return NULL;
    }
    yaml_put(scenario, "stack", 0,
             yaml_new_scalar(expression_escape(options->operands->pdata[0]), PLACE_NONE));
    yaml_put(
        scenario, "program", 0,
        yaml_new_scalar(expression_escape(install_path("lib/orrery/conformance")), PLACE_NONE));
    yaml_put(scenario, "args", 0, yaml_new_scalar(arena_printf("all %s", thresholds), PLACE_NONE));
    yaml_t *set = (yaml_t *)yaml_get(scenario, "set");
    LIST_FOR_EACH (const yaml_t, entry, settings->items) {
        g_ptr_array_remove(set->items, (void *)yaml_get(set, entry->key));
        yaml_put(set, entry->key, 0, entry);
    }
    return recipe_plan_yaml(scenario, error);
}

int command_conform(const options_t *options, GError **error)
{
    if (options->operands->len != 1) {
        error_set(error, PLACE_NONE, "give one stack, as in: orrery conform ./mine.so");
        return EXIT_BAD_INPUT;
    }
    const plan_t *plan = plan_suite(options, "", error);
    plan = plan != NULL ? plan_suite(options, list_thresholds(plan->runs->pdata[0]), error) : NULL;
    if (plan == NULL) {
        return EXIT_BAD_INPUT;
    }
    options_t plain = *options;
    plain.is_quiet = true;
    return run_plan(plan, options->output != NULL ? options->output : "results/conformance", &plain,
                    error);
}
