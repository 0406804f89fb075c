/* orrery conform: the MPI conformance suite on one stack. Each check runs apart from the others, so
 * a crash or a deadlock ends only that one. It tries the cases in turn, until one fails. */
#include "config/scenario/expression.h"
#include "reports/report.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/grid.h"
#include "support/install.h"
#include "support/list.h"
#include "support/pattern.h"
#include "support/yaml_reader.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/plugin.h"

#define EAGER_LIMIT "1000"

/* The suite sends many messages of each size, so it cannot afford a long one. */
#define LONGEST_THRESHOLD 0x1p18

enum {
    MOST_THRESHOLDS = 7
};

static const struct {
    const char *name, *claim;
} known_checks[] = {
#define CONFORMS(name, claim) {#name, claim},
#include "smpi_apps/conformance/checks.def"
};

/* The plainest comes first, since a failure is easiest to follow there. */
static const char *const cases[] = {"ranks: 2",
                                    "ranks: 1",
                                    "ranks: 3, ppn: 3",
                                    "ranks: 4, network.model: flow, seed: 2",
                                    "ranks: 5, nic.queue_depth: 1, hardware.barrier: yes, seed: 3",
                                    "ranks: 7, ppn: 3, seed: 4"};

static const char suite[] =
    "title: MPI conformance\n"
    "name: conformance\n"
    "platform: infiniband\n"
    "set: {timeout: 60s, mpi.eager_limit: " EAGER_LIMIT ", node.eager_limit: 0}\n"
    "cases:\n";

typedef struct check {
    const char *name, *claim;
    GPtrArray *runs;
} check_t;

/* Those named after the stack, or else all. NULL on error. */
static GPtrArray *choose_checks(const GPtrArray *operands, GError **error)
{
    GPtrArray *wanted = list_copy(operands);
    GPtrArray *names = arena_list();
    GPtrArray *checks = arena_list();
    g_ptr_array_remove_index(wanted, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(known_checks); i++) {
        list_add(names, known_checks[i].name);
        if (wanted->len == 0 || names_contain(wanted, known_checks[i].name)) {
            list_add(checks, ARENA_MAKE(check_t, known_checks[i].name, known_checks[i].claim,
                                        arena_list()));
        }
    }
    LIST_FOR_EACH (const char, name, wanted) {
        if (!names_contain(names, name)) {
            error_set(error, PLACE_NONE, "there is no check '%s'; %s", name,
                      names_suggest(names, name));
            return NULL;
        }
    }
    return checks;
}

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

static plan_t *plan_suite(const options_t *options, const GPtrArray *checks, const char *thresholds,
                          GError **error)
{
    GPtrArray *lines = NAMES(suite);
    LIST_FOR_EACH (const check_t, check, checks) {
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            list_add(lines,
                     arena_printf("- {%s, args: %s %s}\n", cases[i], check->name, thresholds));
        }
    }
    yaml_t *scenario = (yaml_t *)yaml_read(names_join(lines, ""), "conform", error);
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
    yaml_t *set = (yaml_t *)yaml_get(scenario, "set");
    LIST_FOR_EACH (const yaml_t, entry, settings->items) {
        g_ptr_array_remove(set->items, (void *)yaml_get(set, entry->key));
        yaml_put(set, entry->key, 0, entry);
    }
    return recipe_plan_yaml(scenario, error);
}

static const run_t *first_failure(const check_t *check)
{
    LIST_FOR_EACH (const run_t, run, check->runs) {
        if (result_has_ended(run->result) && !result_is_ok(run->result)) {
            return run;
        }
    }
    return NULL;
}

/* The next run of each check that has not failed; none when all is over. */
static GPtrArray *next_round(const GPtrArray *checks)
{
    GPtrArray *round = arena_list();
    LIST_FOR_EACH (const check_t, check, checks) {
        LIST_FOR_EACH (const run_t, run, first_failure(check) == NULL ? check->runs : NULL) {
            if (!result_is_ok(run->result)) {
                list_add(round, run);
                break;
            }
        }
    }
    return round;
}

/* The suite words its own findings on stderr, where a device's failed assertion also is. */
static const char *describe_failure(const run_t *run, const char *run_folder)
{
    g_autofree char *said = NULL;
    g_file_get_contents(path_join(run_folder, OUTCOME_STDERR), &said, NULL, NULL);
    const char *finding =
        said != NULL ? pattern_find("([^/\\s]+:\\d+: (failed: |.*Assertion ).*)", said) : NULL;
    if (finding != NULL) {
        return text_valid(finding);
    }
    if (g_str_has_prefix(run->result->message, "the emulation ended on signal 11") &&
        run->stack->plugin != NULL) {
        return "the emulation crashed outside the device's calls; look for a wrong address given "
               "to device_put or device_get, or a packet used after it was sent or freed";
    }
    return run->result->message;
}

static void print_failure(const sweep_t *sweep, const run_t *run)
{
    const char *run_folder = store_run_folder(sweep->folder, run->result);
    LIST_FOR_EACH (const char, line, names_split(describe_failure(run, run_folder), "\n")) {
        printf("          %s\n", text_printable(line));
    }
    GPtrArray *settings = NAMES(text_count((guint)run->machine.ranks, "rank"));
    if (strcmp(result_cell(run->result, "ppn"), "1") != 0) {
        list_add(settings, arena_printf("%s to a node", result_cell(run->result, "ppn")));
    }
    LIST_FOR_EACH (const column_t, column, sweep->plan->study->columns) {
        const char *cell = result_cell(run->result, column->name);
        if (*cell != '\0' && pattern_matches("^seed$|\\.", column->name)) {
            list_add(settings, arena_printf("%s=%s", column->name, cell));
        }
    }
    printf("          (%s; output in %s)\n", text_printable(names_join(settings, ", ")),
           text_printable(run_folder));
}

static int print_verdicts(const sweep_t *sweep, const GPtrArray *checks, const char *stack)
{
    GPtrArray *failed = arena_list();
    printf("MPI conformance of %s\n\n", text_printable(stack));
    LIST_FOR_EACH (const check_t, check, checks) {
        const run_t *failure = first_failure(check);
        printf("%-7s %s: %s\n", failure != NULL ? "FAILED" : "ok", check->name, check->claim);
        if (failure != NULL) {
            list_add(failed, check->name);
            print_failure(sweep, failure);
        }
    }
    printf("\n%u of %s passed.\n", checks->len - failed->len, text_count(checks->len, "check"));
    if (failed->len > 1) {
        printf("Later checks rely on earlier ones, so begin with '%s'. To run it alone, name it "
               "after the stack.\n",
               (const char *)failed->pdata[0]);
    }
    return failed->len == 0 ? EXIT_DONE : EXIT_RUN_FAILED;
}

int command_conform(const options_t *options, GError **error)
{
    if (options->operands->len == 0) {
        error_set(error, PLACE_NONE, "give a stack, as in: orrery conform ./mine.so");
        return EXIT_BAD_INPUT;
    }
    const GPtrArray *checks = choose_checks(options->operands, error);
    const plan_t *plan = checks != NULL ? plan_suite(options, checks, "", error) : NULL;
    plan = plan != NULL ? plan_suite(options, checks, list_thresholds(plan->runs->pdata[0]), error)
                        : NULL;
    if (plan == NULL) {
        return EXIT_BAD_INPUT;
    }
    LIST_FOR_EACH (run_t, run, plan->runs) {
        run->monitors_device = true;
        list_add(LIST_FIND(check_t, checks, name, run->argv->pdata[1])->runs, run);
    }
    sweep_t sweep = {plan, options->output != NULL ? options->output : "results/conformance",
                     options->jobs, options->memory, 0};
    sweep_identify(plan, false, false);
    if (!run_open_folder(&sweep, options, error)) {
        return EXIT_BAD_INPUT;
    }
    const GPtrArray *round = next_round(checks);
    while (round->len > 0 && sweep_run(&sweep, round, error) && sweep.interruption == 0) {
        round = next_round(checks);
    }
    GError **new_error = *error == NULL ? error : NULL;
    if (!store_save(plan->study, sweep.folder, new_error) ||
        report_write(plan->study, sweep.folder, options->formats, new_error) == NULL ||
        round->len > 0) {
        return run_explain_stop(&sweep, error);
    }
    /* A device that cannot even be loaded has failed no check. */
    const run_t *first = first_failure(checks->pdata[0]);
    if (first != NULL && first->exit_status == EXIT_BAD_INPUT) {
        error_set(error, PLACE_NONE, "%s", first->result->message);
        return EXIT_BAD_INPUT;
    }
    return print_verdicts(&sweep, checks, options->operands->pdata[0]);
}
