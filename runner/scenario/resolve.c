#include "runner/scenario/resolve.h"

#include "runner/job/plugin.h"
#include "runner/job/twins.h"
#include "runner/scenario/expression.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "support/source.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 100
};

static const setting_t rank_count = {"ranks", SETTING_COUNT(1, SHAPE_MOST_NODES), NULL, NULL};

/* A picked value with its ${...} replaced. */
typedef struct value {
    const char *text; /* NULL if the name is not bound */
    place_t place;
    const pick_t *pick;
} value_t;

static pick_t *find_pick(const choice_t *choice, const char *name)
{
    for (guint i = 0; i < choice->count; i++) {
        if (strcmp(choice->picks[i].binding->name, name) == 0) {
            return &choice->picks[i];
        }
    }
    return NULL;
}

static const node_t *node_of(const pick_t *pick)
{
    return pick->binding->values->pdata[pick->index];
}

static const char *look_up(void *data, const char *name, GError **error)
{
    choice_t *choice = data;
    pick_t *pick = find_pick(choice, name);
    if (pick == NULL) {
        GPtrArray *names = arena_list();
        for (guint i = 0; i < choice->count; i++) {
            list_add(names, choice->picks[i].binding->name);
        }
        error_set(error, PLACE_NONE, "'%s' is not set in 'params' or 'cases'; %s", name,
                  names_suggest(names, name));
        return NULL;
    }
    if (pick->is_resolving) {
        error_set(error, PLACE_NONE, "'%s' depends on itself; give it a plain value", name);
        return NULL;
    }
    if (choice->depth == LONGEST_CHAIN) {
        error_set(error, PLACE_NONE,
                  "over %d names each depend on the next; give '%s' a plain value", LONGEST_CHAIN,
                  name);
        return NULL;
    }
    if (pick->text == NULL) {
        pick->is_used = pick->is_resolving = true;
        choice->depth++;
        pick->text =
            expression_substitute(node_of(pick)->text, &(scope_t){look_up, data, false}, error);
        choice->depth--;
        pick->is_resolving = false;
    }
    return pick->text;
}

static bool get_value(choice_t *choice, const char *name, value_t *value, GError **error)
{
    const pick_t *pick = find_pick(choice, name);
    *value = (value_t){NULL, choice->block->place, pick};
    if (pick == NULL) {
        return true;
    }
    value->place = node_of(pick)->place;
    value->text = look_up(choice, name, error);
    return value->text != NULL || FAIL_WITHIN(error, value->place, name);
}

static void set_cell(const choice_t *choice, run_t *run, const char *name, const char *text,
                     dimension_t dimension)
{
    result_set_cell(run->result, name, text);
    if (dimension != DIMENSION_NONE) {
        g_hash_table_insert(choice->dimensions, (void *)name, GINT_TO_POINTER(dimension));
    }
}

static bool names_native(const value_t *stack)
{
    return stack->text == NULL || g_ascii_strcasecmp(stack->text, STACK_NATIVE) == 0;
}

static const stack_entry_t *find_stack(const char *name, const char *beside, place_t place,
                                       GError **error)
{
    return plugin_is_named(name) ? plugin_find(name, source_path_beside(beside, name), place, error)
                                 : stack_find(name, place, error);
}

static bool resolve_platform(choice_t *choice, run_t *run, GError **error)
{
    value_t name;
    value_t stack;
    if (!get_value(choice, "platform", &name, error) ||
        !get_value(choice, "stack", &stack, error)) {
        return false;
    }
    if (name.text == NULL) {
        return FAIL_AT(error, name.place, "'platform' is missing; add one of %s, or an XML file",
                       names_join(platform_shipped_names(), ", "));
    }
    const platform_t *platform =
        platform_load(name.text, name.pick->binding->beside, name.place, error);
    if (platform == NULL) {
        return false;
    }
    run->machine.platform = platform;
    if (names_native(&stack)) {
        run->stack =
            find_stack(platform->native_stack, platform->path, platform->native_stack_place, error);
    } else {
        run->stack = find_stack(stack.text, stack.pick->binding->beside, stack.place, error);
    }
    result_set_cell(run->result, "platform", name.text);
    return run->stack != NULL;
}

/* Once the program is known: the native stack of one without MPI is that of its own library. */
static bool settle_stack(choice_t *choice, run_t *run, GError **error)
{
    value_t stack;
    if (!get_value(choice, "stack", &stack, error)) {
        return false;
    }
    bool is_native = names_native(&stack);
    interface_t needed = run->app != NULL ? app_interface(run->app) : run->program->interface;
    if (is_native && needed != INTERFACE_MPI) {
        run->stack = stack_offering(needed);
    }
    /* In a sweep "native" keeps its name, since it may equal another of the values. */
    bool keeps_name = is_native && stack.pick != NULL && stack.pick->binding->values->len > 1;
    result_set_cell(run->result, "stack", keeps_name ? STACK_NATIVE : run->stack->name);
    return run->app != NULL
               ? app_check_stack(run->app, run->stack, stack.place, error)
               : program_check_stack(run->program, run->stack,
                                     node_of(find_pick(choice, "program"))->place, error);
}

static bool resolve_count(choice_t *choice, run_t *run, const char *name, int *count,
                          GError **error)
{
    value_t value;
    setting_value_t parsed;
    if (!get_value(choice, name, &value, error)) {
        return false;
    }
    if (value.text != NULL) {
        if (!setting_parse(&rank_count, value.text, false, &parsed, error)) {
            return FAIL_WITHIN(error, value.place, name);
        }
        *count = (int)parsed.number;
    }
    result_set_cell(run->result, name, arena_printf("%d", *count));
    return *count > 0 || FAIL_AT(error, value.place, "'ranks' is missing; say how many to run");
}

static bool resolve_machine(choice_t *choice, run_t *run, GError **error)
{
    machine_t *machine = &run->machine;
    const pick_t *ranks = find_pick(choice, "ranks");
    machine->ranks = run->app != NULL ? run->app->usual_ranks : 0;
    machine->ppn = 1;
    machine->ranks_place = ranks != NULL ? node_of(ranks)->place : choice->block->place;
    machine->changes = arena_list();
    if (!resolve_count(choice, run, "ranks", &machine->ranks, error) ||
        !resolve_count(choice, run, "ppn", &machine->ppn, error)) {
        return false;
    }
    for (guint i = 0; i < choice->count; i++) {
        const binding_t *binding = choice->picks[i].binding;
        if (binding->kind != BINDING_PARAMETER) {
            continue;
        }
        value_t value;
        param_change_t *change = ARENA_NEW(param_change_t);
        if (!get_value(choice, binding->name, &value, error) ||
            !param_change_parse(binding->name, value.text, value.place, change, error)) {
            return false;
        }
        list_add(machine->changes, change);
        set_cell(choice, run, binding->name, change->value.text,
                 param_table[change->id].setting.dimension);
    }
    return machine_resolve(machine, error);
}

/* CAPE runs over the MPI that cape.device names. */
static bool resolve_device(run_t *run, GError **error)
{
    const char *name = machine_format(&run->machine, PARAM_CAPE_DEVICE);
    const platform_t *platform = run->machine.platform;
    run->mpi_stack = run->stack;
    if (run->stack->interface != INTERFACE_OPENMP) {
        return true;
    }
    name = strcmp(name, STACK_NATIVE) == 0 ? platform->native_stack : name;
    run->mpi_stack = stack_find(name, platform->native_stack_place, error);
    return run->mpi_stack != NULL &&
           (run->mpi_stack->interface == INTERFACE_MPI ||
            FAIL_AT(error, platform->native_stack_place,
                    "CAPE cannot run over the %s stack; set cape.device to mpi-host", name));
}

static bool resolve_plugin_settings(choice_t *choice, run_t *run, GError **error)
{
    const GPtrArray *settings = run->stack->plugin->settings;
    double *values = arena_alloc((settings->len + 1) * sizeof(double));
    for (guint i = 0; i < settings->len; i++) {
        const setting_t *setting = settings->pdata[i];
        value_t value;
        setting_value_t initial;
        setting_value_t given;
        if (!get_value(choice, setting->name, &value, error)) {
            return false;
        }
        if (!setting_parse(setting, setting->initial, false, &initial, error) ||
            !setting_parse(setting, value.text != NULL ? value.text : setting->initial, true,
                           &given, error)) {
            return FAIL_WITHIN(error, value.place, setting->name);
        }
        values[i] = given.is_factor ? given.number * initial.number : given.number;
        set_cell(choice, run, setting->name, given.text, setting->dimension);
    }
    run->device_values = values;
    return true;
}

static bool check_rank_rule(const run_t *run, const setting_value_t *size, GError **error)
{
    const rank_rule_t *rule = &run->app->rank_rule;
    int ranks = run->machine.ranks;
    int most = rule->most[(int)size->number];
    if (ranks > most) {
        return FAIL_AT(error, run->machine.ranks_place,
                       "%s cannot divide %s %s among %d ranks; use at most %d", run->app->name,
                       rule->size_setting, size->text, ranks, most);
    }
    int below = 1;
    while (2 * below <= ranks) {
        below *= 2;
    }
    return !rule->needs_power_of_two || ranks == below ||
           FAIL_AT(error, run->machine.ranks_place,
                   "%s needs a number of ranks that is a power of two, not %d; use %d or %d",
                   run->app->name, ranks, below, 2 * below);
}

static bool add_app_setting(choice_t *choice, run_t *run, const setting_t *setting, GError **error)
{
    value_t value;
    setting_value_t parsed;
    if (!get_value(choice, setting->name, &value, error)) {
        return false;
    }
    if (!setting_parse(setting, value.text ? value.text : setting->initial, false, &parsed,
                       error)) {
        return FAIL_WITHIN(error, value.place, setting->name);
    }
    if (g_strcmp0(run->app->rank_setting, setting->name) == 0 &&
        parsed.number >= run->machine.ranks) {
        return FAIL_AT(error, value.place, "%s must be below the number of ranks, which is %d",
                       setting->name, run->machine.ranks);
    }
    if (g_strcmp0(run->app->rank_rule.size_setting, setting->name) == 0 &&
        !check_rank_rule(run, &parsed, error)) {
        return false;
    }
    if (!app_check_setting(run->app, run->stack, setting->name, parsed.text, value.place, error)) {
        return false;
    }
    set_cell(choice, run, setting->name, parsed.text, setting->dimension);
    list_add(run->argv, arena_printf("--%s=%s", setting->name, parsed.text));
    return true;
}

static bool resolve_app_arguments(choice_t *choice, run_t *run, GError **error)
{
    const app_t *app = run->app;
    const pick_t *args = find_pick(choice, "args");
    if (args != NULL) {
        return FAIL_AT(error, args->binding->place,
                       "'args' is for your own 'program'; give %s its settings under 'params'",
                       app->name);
    }
    if (run->machine.ranks < app->least_ranks) {
        return FAIL_AT(error, run->machine.ranks_place, "%s needs at least %d ranks", app->name,
                       app->least_ranks);
    }
    list_add(run->argv, app_path(app, run->stack));
    for (const setting_t *setting = app->settings; setting->name != NULL; setting++) {
        if (!add_app_setting(choice, run, setting, error)) {
            return false;
        }
    }
    return true;
}

/* Text is split into words as a shell would, but no shell runs and nothing else is expanded. */
static bool resolve_arguments(choice_t *choice, run_t *run, const node_t *args, GError **error)
{
    scope_t scope = {look_up, choice, true};
    GPtrArray *items = node_as_list(args);
    LIST_FOR_EACH (const node_t, item, items) {
        if (item->kind != NODE_SCALAR) {
            return FAIL_AT(error, item->place, "each item of 'args' must be one word");
        }
        const char *text = expression_substitute(item->text, &scope, error);
        g_auto(GStrv) words = NULL;
        if (text != NULL && args->kind == NODE_LIST) {
            list_add(run->argv, text);
        } else if (text == NULL || (text[strspn(text, " \t\n")] != '\0' &&
                                    !g_shell_parse_argv(text, NULL, &words, error))) {
            return FAIL_WITHIN(error, item->place, "args");
        }
        for (char **word = words; word != NULL && *word != NULL; word++) {
            list_add(run->argv, arena_text(*word));
        }
    }
    g_autoptr(GPtrArray) words = g_ptr_array_copy(run->argv, NULL, NULL);
    g_ptr_array_remove_index(words, 0);
    result_set_cell(run->result, "args", names_join(words, " "));
    return true;
}

static bool resolve_program(choice_t *choice, run_t *run, GError **error)
{
    value_t app;
    value_t program;
    if (!get_value(choice, "app", &app, error) || !get_value(choice, "program", &program, error)) {
        return false;
    }
    if (app.text != NULL) {
        run->app = app_find(app.text);
        result_set_cell(run->result, "app", run->app != NULL ? run->app->name : "");
        return run->app != NULL ||
               FAIL_AT(error, app.place, "unknown app '%s'; %s (your own goes under 'program')",
                       app.text, names_suggest(app_names(), app.text));
    }
    if (program.text == NULL) {
        return FAIL_AT(error, app.place, "nothing to run; add 'app' (%s) or your own 'program'",
                       names_join(app_names(), ", "));
    }
    const char *path = source_path_beside(program.pick->binding->beside, program.text);
    run->program = program_inspect(path, program.place, error);
    if (run->program == NULL) {
        return false;
    }
    result_set_cell(run->result, "app", program.text);
    list_add(run->argv, run->program->path);
    const pick_t *args = find_pick(choice, "args");
    return args == NULL || resolve_arguments(choice, run, node_of(args), error);
}

static bool check_exists(const char *path, place_t place, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           FAIL_AT(error, place, "%s", source_describe_missing(path));
}

static bool resolve_input(choice_t *choice, run_t *run, const node_t *node, GError **error)
{
    if (!node_check_scalar(node, error)) {
        return false;
    }
    const char *text = expression_substitute(node->text, &(scope_t){look_up, choice, true}, error);
    if (text == NULL) {
        return FAIL_WITHIN(error, node->place, "inputs");
    }
    /* A path below the scenario's folder keeps its place; any other keeps only its name. */
    input_t *input = ARENA_NEW(input_t);
    input->path = path_absolute(source_path_beside(choice->block->file, text));
    const char *folder = path_absolute(source_path_beside(choice->block->file, "."));
    if (g_str_has_prefix(arena_printf("%s/", folder), arena_printf("%s/", input->path))) {
        return FAIL_AT(error, node->place, "'%s' holds the scenario itself; name the files needed",
                       text);
    }
    input->name = g_str_has_prefix(input->path, arena_printf("%s/", folder))
                      ? input->path + strlen(folder) + 1
                      : arena_take(g_path_get_basename(input->path));
    list_add(run->inputs, input);
    return check_exists(source_path_beside(choice->block->file, text), node->place, error);
}

static bool resolve_files(choice_t *choice, run_t *run, GError **error)
{
    value_t input;
    if (!get_value(choice, "stdin", &input, error)) {
        return false;
    }
    if (input.text != NULL) {
        run->stdin_path = source_path_beside(input.pick->binding->beside, input.text);
        result_set_cell(run->result, "stdin", input.text);
        if (!check_exists(run->stdin_path, input.place, error)) {
            return false;
        }
    }
    LIST_FOR_EACH (const node_t, node, choice->block->inputs) {
        if (!resolve_input(choice, run, node, error)) {
            return false;
        }
    }
    return true;
}

/* Variables that only ${...} uses have had no cell yet. A case's `name` is only a label. */
static bool add_variable_cells(choice_t *choice, run_t *run, GError **error)
{
    for (guint i = 0; i < choice->count; i++) {
        const pick_t *pick = &choice->picks[i];
        const char *name = pick->binding->name;
        if (pick->binding->kind != BINDING_VARIABLE || *result_cell(run->result, name) != '\0' ||
            !(pick->is_used || strcmp(name, "name") == 0)) {
            continue;
        }
        value_t value;
        if (!get_value(choice, name, &value, error)) {
            return false;
        }
        quantity_t quantity = {0};
        const char *plain = expression_substitute(arena_printf("${%s}", name),
                                                  &(scope_t){look_up, choice, true}, NULL);
        if (g_strcmp0(plain, value.text) != 0) {
            units_parse(value.text, DIMENSION_NONE, &quantity, NULL);
        }
        set_cell(choice, run, name, plain, quantity.dimension);
    }
    return true;
}

run_t *resolve_run(choice_t *choice, GError **error)
{
    run_t *run = ARENA_NEW(run_t);
    run->result = result_new(0);
    run->argv = arena_list();
    run->inputs = arena_list();
    bool valid = resolve_platform(choice, run, error) && resolve_program(choice, run, error) &&
                 settle_stack(choice, run, error) && resolve_machine(choice, run, error) &&
                 resolve_device(run, error) &&
                 (run->stack->plugin == NULL || resolve_plugin_settings(choice, run, error)) &&
                 (run->app == NULL || resolve_app_arguments(choice, run, error)) &&
                 resolve_files(choice, run, error) && add_variable_cells(choice, run, error);
    run->metrics = run->app == NULL ? choice->block->metrics : arena_list();
    return valid ? run : NULL;
}
