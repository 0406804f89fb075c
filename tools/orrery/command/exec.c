/* orrery exec: one run, attached to the terminal. Its options are turned into a scenario, so that
 * it is checked, stored and repeated like any other. */
#include "config/scenario/expression.h"
#include "reports/report.h"
#include "study/archive.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/grid.h"
#include "support/list.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/command/output_folder.h"
#include "tools/orrery/explain/explain.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/run/cost.h"
#include "tools/orrery/run/pool.h"
#include "tools/orrery/run/record.h"

#include <string.h>

/* The shell has had its turn, so "${" here is plain text. */
static yaml_t *literal(const char *text, const char *option)
{
    return yaml_new_scalar(expression_escape(text), (place_t){option, 0});
}

static void put_option(yaml_t *scenario, const char *key, const char *text, const char *option)
{
    if (text != NULL) {
        yaml_put(scenario, key, 0, literal(text, option));
    }
}

/* Takes "--bytes 8", "--bytes=8" and "bytes=8". */
static bool put_app_settings(yaml_t *params, const app_t *app, const GPtrArray *words,
                             GError **error)
{
    GPtrArray *valid = arena_list();
    for (const setting_t *setting = app->settings; setting->name != NULL; setting++) {
        list_add(valid, setting->name);
    }
    for (guint i = 1; i < words->len; i++) {
        const char *word = (const char *)words->pdata[i] + strspn(words->pdata[i], "-");
        const char *name = arena_take(g_strndup(word, strcspn(word, "=")));
        const char *value = strchr(word, '=') != NULL ? strchr(word, '=') + 1 : "";
        if (strchr(word, '=') == NULL && ++i < words->len) {
            value = words->pdata[i];
        }
        if (!names_contain(valid, name)) {
            return FAIL(error, "%s has no setting '%s'; %s", app->name, name,
                        names_suggest(valid, name));
        }
        g_ptr_array_remove(params->items, (void *)yaml_get(params, name));
        put_option(params, name, value, app->name);
    }
    return true;
}

static bool put_program(yaml_t *scenario, yaml_t *params, const options_t *options, GError **error)
{
    const GPtrArray *words = options->operands;
    const char *name = words->pdata[0];
    bool is_here = g_file_test(name, G_FILE_TEST_IS_REGULAR);
    if (app_find(name) != NULL && is_here && g_file_test(name, G_FILE_TEST_IS_EXECUTABLE)) {
        return FAIL(error,
                    "'%s' is both a file here and a built-in program; write ./%s for the file, or "
                    "run the built-in one from another folder",
                    name, name);
    }
    if (app_find(name) != NULL) {
        put_option(scenario, "app", name, NULL);
        return put_app_settings(params, app_find(name), words, error);
    }
    if (!is_here && strchr(name, '/') == NULL) {
        char *on_path = g_find_program_in_path(name);
        if (on_path == NULL) {
            return FAIL(error, "'%s' is neither a file nor a built-in program; %s", name,
                        names_suggest(app_names(), name));
        }
        name = arena_take(on_path);
    }
    if (options->ranks == NULL) {
        return FAIL(error, "say how many ranks to run, with -n");
    }
    yaml_t *args = yaml_new(YAML_LIST, PLACE_NONE);
    for (guint i = 1; i < words->len; i++) {
        list_add(args->items, literal(words->pdata[i], NULL));
    }
    put_option(scenario, "program", name, NULL);
    yaml_put(scenario, "args", 0, args);
    return true;
}

plan_t *exec_plan(const options_t *options, GError **error)
{
    if (options->platform == NULL || options->operands->len == 0) {
        return FAIL_NULL(error, PLACE_NONE,
                         "give a platform and a program, as in: orrery exec -p t3e -n 2 -- "
                         "pingpong --bytes 1KiB");
    }
    yaml_t *scenario = yaml_new(YAML_MAP, PLACE_NONE);
    yaml_t *params = recipe_read_settings(options->settings, error);
    put_option(scenario, "platform", options->platform, "-p");
    put_option(scenario, "stack", options->stack, "-s");
    put_option(scenario, "ranks", options->ranks, "-n");
    put_option(scenario, "ppn", options->ppn, "--ppn");
    if (params == NULL || !put_program(scenario, params, options, error)) {
        return NULL;
    }
    yaml_put(scenario, "params", 0, params);
    plan_t *plan = recipe_plan_yaml(scenario, error);
    if (plan != NULL && plan->runs->len > 1) {
        return FAIL_NULL(error, PLACE_NONE,
                         "exec makes one run; for a sweep, write a scenario and use run");
    }
    return plan;
}

void exec_share_input(run_t *run)
{
    /* Opened by this name, a file is read from its start again. */
    const char *input = "/proc/self/fd/0";
    run->stdin_path = g_file_test(input, G_FILE_TEST_IS_REGULAR) ? input : NULL;
}

static void print_summary(const plan_t *plan)
{
    const run_t *run = plan->runs->pdata[0];
    const result_t *result = run->result;
    LIST_FOR_EACH (const char, note, plan->study->notes) {
        fprintf(stderr, "orrery: note: %s\n",
                text_printable(note + (g_str_has_prefix(note, "exec: ") ? strlen("exec: ") : 0)));
    }
    if (!result_is_ok(result)) {
        fprintf(stderr, "orrery: %s\n", result->message);
        return;
    }
    fprintf(stderr, "orrery: %s on %s with %s\n", text_count((size_t)run->machine.ranks, "rank"),
            text_printable(result_cell(result, "platform")), run->stack->name);
    grid_t *grid = grid_new();
    LIST_FOR_EACH (const metric_t, metric, result->metrics) {
        grid_add_row(grid, metric->name, arena_printf(" %s", metric_format(metric)), NULL);
    }
    grid_print(grid, stderr, "  ");
}

static bool prepare_folder(const plan_t *plan, const char *folder, GError **error)
{
    const run_t *run = plan->runs->pdata[0];
    return output_folder_claim_as(folder, FOLDER_OF_ONE_RUN, "-o", error) &&
           archive_move(folder, store_run_folder(folder, run->result), error) &&
           output_folder_clear_reports(folder, error) && store_save(plan->study, folder, error);
}

static bool save(const plan_t *plan, const char *folder, const options_t *options, GError **error)
{
    const run_t *run = plan->runs->pdata[0];
    const char *own_folder = store_run_folder(folder, run->result);
    const report_t *report = folder_create(own_folder, error) &&
                                     record_save(run, own_folder, error) &&
                                     store_save(plan->study, folder, error)
                                 ? report_write(plan->study, folder, options->formats, error)
                                 : NULL;
    if (report != NULL && run->is_explained && result_is_ok(run->result)) {
        report_print(report, stdout);
    } else if (report != NULL && run->is_traced && !stack_is_smpi(run->stack)) {
        fprintf(stderr, "orrery: the trace is %s\n",
                text_printable(path_join(own_folder, TRACE_NAME)));
    }
    return report != NULL;
}

int command_exec(const options_t *options, GError **error)
{
    const plan_t *plan = exec_plan(options, error);
    const char *folder = options->output;
    if (folder == NULL && (options->explains || options->traces)) {
        folder = options->explains ? "results/explain" : "results/trace";
    }
    if (plan == NULL || !cost_check_memory(plan->runs, options->memory, error) ||
        (folder != NULL && !prepare_folder(plan, folder, error))) {
        return EXIT_BAD_INPUT;
    }
    run_t *run = plan->runs->pdata[0];
    run->is_explained = options->explains;
    run->is_traced = options->traces;
    if (run->is_explained) {
        plan->study->title =
            arena_printf("%s on %s, with %s", result_cell(run->result, "app"),
                         result_cell(run->result, "platform"), result_cell(run->result, "stack"));
    }
    plan_describe_machines(plan);
    repeats_t repeats = {.width = options->jobs, .memory = options->memory};
    repeats.interruption = pool_run(
        plan->runs, &(pool_options_t){.mode = CHILD_ATTACHED, .width = 1, .folder = folder});
    plan_note_idle_settings(plan);
    if (!(options->is_quiet || options->explains) || !result_is_ok(run->result)) {
        print_summary(plan);
    }
    exec_share_input(run);
    explain_runs(plan, &repeats);
    if (folder != NULL && !save(plan, folder, options, error)) {
        return MAX(run->exit_status, EXIT_RUN_FAILED);
    }
    if (repeats.interruption != 0 && result_is_ok(run->result)) {
        error_set(error, PLACE_NONE, "interrupted before the run was explained");
    }
    return repeats.interruption != 0 ? EXIT_SIGNAL_BASE + repeats.interruption : run->exit_status;
}
