/* orrery list and orrery show */
#include "config/catalog/apps.h"
#include "config/catalog/stacks.h"
#include "config/platform/machine.h"
#include "config/scenario/scenario.h"
#include "support/arena.h"
#include "support/grid.h"
#include "support/list.h"
#include "tools/orrery/command/command.h"

static bool list_platforms(grid_t *grid, GError **error)
{
    grid_add_row(grid, "Platform", "Machine", "Native stack", NULL);
    LIST_FOR_EACH (const char, name, platform_shipped_names()) {
        const platform_t *platform = platform_load(name, NULL, PLACE_NONE, error);
        if (platform == NULL) {
            return false;
        }
        grid_add_row(grid, name, platform->title, platform->native_stack, NULL);
    }
    return true;
}

static bool list_stacks(grid_t *grid, GError **error)
{
    (void)error;
    grid_add_row(grid, "Stack", "What it is", NULL);
    grid_add_row(
        grid, STACK_NATIVE,
        "The default: the MPI that the platform names as its own, or shmem for a SHMEM program",
        NULL);
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        grid_add_row(grid, stack->name, stack->help, NULL);
    }
    return true;
}

static bool list_apps(grid_t *grid, GError **error)
{
    (void)error;
    grid_add_row(grid, "App", "Setting", "Default", "Meaning", NULL);
    for (const app_t *app = app_table; app->name != NULL; app++) {
        GPtrArray *metrics = arena_list();
        for (int i = 0; app->metrics[i][0] != NULL; i++) {
            list_add(metrics, app->metrics[i][0]);
        }
        grid_add_row(grid, app->name, "", arena_printf("%d ranks", app->usual_ranks),
                     arena_printf("%s. Reports %s", app->help, names_join(metrics, " and ")), NULL);
        for (const setting_t *setting = app->settings; setting->name != NULL; setting++) {
            grid_add_row(grid, "", setting->name, setting->initial,
                         setting->kind == SETTING_CHOICE
                             ? arena_printf("%s (%s)", setting->help, setting_format_range(setting))
                             : setting->help,
                         NULL);
        }
    }
    return true;
}

static bool list_parameters(grid_t *grid, GError **error)
{
    (void)error;
    grid_add_row(grid, "Parameter", "Default", "Range", "Meaning", NULL);
    for (param_id_t id = 0; id < PARAM_CURRENT_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        grid_add_row(grid, setting->name,
                     setting->initial != NULL ? setting->initial : "in the XML",
                     setting_format_range(setting), setting->help, NULL);
    }
    return true;
}

static bool list_scenarios(grid_t *grid, GError **error)
{
    GPtrArray *names = scenario_shipped_names();
    grid_add_row(grid, "Scenario", "Title", NULL);
    LIST_FOR_EACH (const char, name, names) {
        const scenario_t *scenario = scenario_load(name, error);
        if (scenario == NULL) {
            return false;
        }
        grid_add_row(grid, name, scenario->title, NULL);
    }
    return true;
}

int command_list(const options_t *options, GError **error)
{
    static const char *const topics[] = {"platforms",  "stacks",    "apps",
                                         "parameters", "scenarios", NULL};
    static bool (*const listers[])(grid_t *, GError **) = {list_platforms, list_stacks, list_apps,
                                                           list_parameters, list_scenarios};
    const char *topic = options->operands->len == 1 ? options->operands->pdata[0] : "";
    int position = names_find(names_from(topics), topic);
    grid_t *grid = grid_new();
    if (position < 0) {
        error_set(error, PLACE_NONE, "say what to list; %s",
                  names_suggest(names_from(topics), topic));
        return EXIT_BAD_INPUT;
    }
    if (!listers[position](grid, error)) {
        return EXIT_BAD_INPUT;
    }
    if (options->markdown) {
        grid_print_markdown(grid, stdout);
    } else {
        grid_print(grid, stdout, "");
    }
    return EXIT_DONE;
}

int command_show(const options_t *options, GError **error)
{
    if (options->operands->len != 1) {
        error_set(error, PLACE_NONE, "give one platform: %s, or an XML file",
                  names_join(platform_shipped_names(), ", "));
        return EXIT_BAD_INPUT;
    }
    const platform_t *platform =
        platform_load(options->operands->pdata[0], NULL, PLACE_NONE, error);
    if (platform == NULL) {
        return EXIT_BAD_INPUT;
    }
    machine_t machine = {.platform = platform,
                         .changes = arena_list(),
                         .params = platform->params,
                         .topology = platform->topology};
    grid_t *grid = grid_with_header(NAMES("Parameter", "Value", "Origin"));
    for (param_id_t id = 0; id < PARAM_CURRENT_COUNT; id++) {
        const char *value = machine_format(&machine, id);
        bool is_sized = id == PARAM_TOPOLOGY_SHAPE && platform->sized_to_job;
        if (value != NULL && (param_table[id].traits & OF_THE_RUN) == 0) {
            grid_add_row(grid, param_table[id].setting.name, value,
                         is_sized ? "an example: it is sized to the job" : platform->origins[id],
                         NULL);
        }
    }
    printf("%s\n", text_printable(*platform->title != '\0' ? platform->title : platform->path));
    printf("Nodes: %s. Cores a node: %d. Native stack: %s.\n\n",
           platform->sized_to_job ? "as many as the job needs"
                                  : arena_printf("%u", platform->hosts->len),
           platform->cores, text_printable(platform->native_stack));
    grid_print(grid, stdout, "");
    LIST_FOR_EACH (const char, note, platform->notes) {
        printf("note: %s\n", text_printable(note));
    }
    return EXIT_DONE;
}
