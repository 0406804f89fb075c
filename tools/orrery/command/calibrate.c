/* orrery calibrate */
#include "tools/orrery/calibrate/calibrate.h"
#include "reports/report.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/calibrate/seal.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/command/output_folder.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/run/plugin.h"

#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define USUAL_BASE "infiniband"

enum {
    LEAST_FITTED_ROWS = 4,
    PIPE_WAIT_MILLISECONDS = 100
};

typedef struct calibrating {
    const options_t *options;
    GPtrArray *files, *program, *notes;
    int ranks, ppn; /* 0 where not given */
    double anchor_time;
    const char *folder;
    fitting_t fitting;
} calibrating_t;

static bool read_count(const char *option, const char *text, int *count, GError **error)
{
    guint64 number = 0;
    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, 1, SHAPE_MOST_NODES, &number, NULL)) {
        return FAIL(error, "%s: '%s' is not a number of ranks; give 1 to %d", option, text,
                    SHAPE_MOST_NODES);
    }
    *count = (int)number;
    return true;
}

static bool has_file(const GPtrArray *files, const char *file)
{
    LIST_FOR_EACH (const char, other, files) {
        if (strcmp(path_absolute(other), path_absolute(file)) == 0) {
            return true;
        }
    }
    return false;
}

/* With --anchor, what follows "--" is the program. */
static bool read_request(calibrating_t *state, GError **error)
{
    const options_t *options = state->options;
    for (guint i = 0; i < options->operands->len; i++) {
        bool is_program = options->anchor != NULL && i >= options->operands_before_dashes;
        list_add(is_program ? state->program : state->files, options->operands->pdata[i]);
    }
    for (int i = 0; i < 2; i++) {
        const GPtrArray *placed = i == 0 ? options->within : options->between;
        LIST_FOR_EACH (const char, file, placed) {
            if (!has_file(options->compared, file)) {
                list_add(state->files, file);
            }
        }
    }
    if (state->files->len == 0 && options->compared->len == 0 && options->anchor == NULL &&
        !options->is_here) {
        return FAIL(error,
                    "give --here or benchmark output, as in: orrery calibrate osu_latency.txt "
                    "osu_bw.txt -o mine.xml");
    }
    if (options->output == NULL &&
        (state->files->len > 0 || options->anchor != NULL || options->is_here)) {
        return FAIL(error, "say where to write the platform, as in -o mine.xml");
    }
    if (options->threads != NULL && options->anchor == NULL) {
        return FAIL(error, "--threads is for the run that --anchor times; leave it out");
    }
    if (options->anchor != NULL && state->program->len == 0) {
        return FAIL(
            error,
            "--anchor needs the program that was timed, as in: --anchor 42s -n 16 -- ./solver");
    }
    if (options->anchor != NULL &&
        !units_parse_as(options->anchor, DIMENSION_TIME, &state->anchor_time, error)) {
        return FAIL_WITHIN(error, PLACE_NONE, "--anchor");
    }
    if (options->output != NULL && output_folder_needs(state->folder, options->output)) {
        return FAIL(error, "the report in '%s' would replace '%s'; give -o a name such as mine.xml",
                    state->folder, options->output);
    }
    return (options->output == NULL || seal_check(options->output, error)) &&
           read_count("-n", options->ranks, &state->ranks, error) &&
           read_count("--ppn", options->ppn, &state->ppn, error);
}

/* Of a file that is given both plainly and with --compare, what cannot be fitted is predicted. */
static bool read_file(calibrating_t *state, const char *file, GError **error)
{
    const options_t *options = state->options;
    bool is_compared = has_file(options->compared, file);
    bool is_within = has_file(options->within, file);
    bool is_between = has_file(options->between, file);
    GPtrArray *tables = arena_list();
    GPtrArray *unused = arena_list();
    if (is_within && is_between) {
        return FAIL(error, "'%s' is given with both --within and --between; keep one", file);
    }
    if (!tables_read(file, tables, state->notes, error)) {
        return false;
    }
    LIST_FOR_EACH (table_t, table, tables) {
        table->is_fitted = has_file(state->files, file) &&
                           (table_is(table, OP_PINGPONG) || table_is(table, OP_STREAM));
        if (is_within || is_between) {
            table->where = is_within ? WHERE_WITHIN_NODE : WHERE_BETWEEN_NODES;
            table->why_there = "as given";
        }
        if (table->is_fitted || is_compared) {
            list_add(state->fitting.tables, table);
        } else {
            names_add(unused, table->op);
        }
    }
    if (unused->len > 0) {
        list_add(state->notes, arena_printf("%s: only ping-pongs and streams are fitted; to see "
                                            "its %s predicted, give it with --compare too",
                                            file, names_join(unused, ", ")));
    }
    return true;
}

static bool read_tables(calibrating_t *state, GError **error)
{
    GPtrArray *files = arena_list();
    guint rows = 0;
    GPtrArray *given = list_copy(state->files);
    list_extend(given, state->options->compared);
    LIST_FOR_EACH (const char, file, given) {
        if (!has_file(files, file) && !read_file(state, file, error)) {
            return false;
        }
        list_add(files, file);
    }
    LIST_FOR_EACH (const table_t, table, state->fitting.tables) {
        rows += table->is_fitted ? table->points->len : 0;
    }
    if (state->files->len > 0 && rows < LEAST_FITTED_ROWS) {
        return FAIL(error,
                    "a fit needs a ping-pong or a stream of at least %d sizes, and these files "
                    "have %u; add osu_latency's output, or give them with --compare",
                    LEAST_FITTED_ROWS, rows);
    }
    if (!tables_place(state->fitting.tables, state->ranks, state->ppn, error)) {
        return false;
    }
    trial_name_tables(state->fitting.tables);
    return true;
}

static bool has_piped_input(void)
{
    struct stat status;
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    return fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
           poll(&input, 1, PIPE_WAIT_MILLISECONDS) > 0 && (input.revents & POLLIN) != 0;
}

static bool anchor(calibrating_t *state, GError **error)
{
    options_t options = *state->options;
    options.operands = state->program;
    options.platform = state->fitting.base_name;
    options.stack = state->fitting.stack;
    options.settings = arena_list();
    LIST_FOR_EACH (const yaml_t, entry, state->fitting.settings->items) {
        list_add(options.settings, arena_printf("%s=%s", entry->key, entry->text));
    }
    const plan_t *plan = exec_plan(&options, error);
    if (plan != NULL && ((const run_t *)plan->runs->pdata[0])->program != NULL &&
        has_piped_input()) {
        return FAIL(error, "--anchor runs the program several times, which a pipe cannot feed; "
                           "give its input with < FILE");
    }
    if (plan != NULL) {
        exec_share_input(plan->runs->pdata[0]);
    }
    return plan != NULL &&
           fitting_anchor(&state->fitting, plan->runs->pdata[0], state->anchor_time, error);
}

static bool write_platform(calibrating_t *state, GError **error)
{
    const char *path = state->options->output;
    fitting_t *fitting = &state->fitting;
    fitting->words.cores = fitting->base->cores < state->ppn ? state->ppn : 0;
    const char *text = fitting_save(fitting, error);
    /* The file was checked before the fit, but may have been edited during it. */
    return text != NULL && seal_check(path, error) && folder_create(path_folder(path), error) &&
           file_write(path, seal_append(text), error);
}

static const plan_t *plan_report(calibrating_t *state, GError **error)
{
    const char *path = state->options->output;
    const fitting_t *fitting = &state->fitting;
    /* The file may be the base too, which has been read already. */
    const char *platform = path != NULL ? platform_reload(path) : fitting->base_name;
    plan_t *plan =
        fitting->tables->len > 0
            ? trial_plan(fitting->tables, platform, fitting->stack,
                         path != NULL ? yaml_new(YAML_MAP, PLACE_NONE) : fitting->given, error)
            : plan_make(arena_list(), arena_list(), error);
    if (plan != NULL) {
        plan->study->title =
            text_valid(path != NULL ? arena_printf("Calibration of %s", path)
                                    : arena_printf("%s against measurements", platform));
        list_extend(plan->study->notes, state->notes);
        plan_describe_machines(plan);
    }
    return plan;
}

static const char *choose_folder(const options_t *options)
{
    if (options->report != NULL || options->output == NULL) {
        return options->report != NULL ? options->report : "results/calibration";
    }
    return path_join(path_folder(options->output),
                     arena_printf("%s-calibration", path_stem(options->output)));
}

/* Any MPI can be compared with measurements. */
static bool check_stack(const calibrating_t *state, GError **error)
{
    const char *name = state->fitting.stack;
    if (state->options->output == NULL) {
        return true;
    }
    const stack_entry_t *stack =
        plugin_is_named(name) ? NULL : stack_find(name, (place_t){"-s", 0}, error);
    if (plugin_is_named(name) || (stack != NULL && stack->interface != INTERFACE_MPI)) {
        return FAIL(
            error, "the stack %s cannot be fitted; fit mpi-host, and choose the other when you run",
            name);
    }
    return stack != NULL;
}

static const plan_t *calibrate(calibrating_t *state, GError **error)
{
    const options_t *options = state->options;
    fitting_t *fitting = &state->fitting;
    fitting->base = platform_load(fitting->base_name, NULL, (place_t){"--base", 0}, error);
    if (fitting->base == NULL) {
        return NULL;
    }
    bool is_native = options->stack == NULL || strcmp(options->stack, STACK_NATIVE) == 0;
    fitting->stack = is_native ? fitting->base->native_stack : options->stack;
    fitting->given =
        check_stack(state, error) ? recipe_read_settings(options->settings, error) : NULL;
    bool is_done = fitting->given != NULL && read_request(state, error) &&
                   read_tables(state, error) && fitting_run(fitting, error) &&
                   (options->anchor == NULL || anchor(state, error)) &&
                   output_folder_claim_as(state->folder, FOLDER_OF_REPORTS, "--report", error) &&
                   (options->output == NULL || write_platform(state, error));
    return is_done ? plan_report(state, error) : NULL;
}

int command_calibrate(const options_t *options, GError **error)
{
    calibrating_t state = {
        .options = options,
        .files = arena_list(),
        .program = arena_list(),
        .notes = arena_list(),
        .folder = choose_folder(options),
        .fitting = {.base_name = options->platform != NULL ? options->platform : USUAL_BASE,
                    .tables = arena_list(),
                    .measures_here = options->is_here,
                    .repeats = {.width = options->jobs}}};
    fitting_t *fitting = &state.fitting;
    const plan_t *plan = calibrate(&state, error);
    const report_t *report = NULL;
    if (plan != NULL) {
        trial_run(plan, fitting->tables, &fitting->repeats);
        trial_add_figures(plan, fitting->tables);
        fitting_describe(fitting, plan);
        report = output_folder_clear_reports(state.folder, error) &&
                         store_save(plan->study, state.folder, error)
                     ? report_write(plan->study, state.folder, options->formats, error)
                     : NULL;
    }
    if (report != NULL) {
        report_print(report, stdout);
    }
    if (report != NULL && options->output != NULL) {
        printf("Platform: %s\n", text_printable(options->output));
    }
    if (fitting->repeats.interruption != 0) {
        return EXIT_SIGNAL_BASE + fitting->repeats.interruption;
    }
    if (plan == NULL) {
        return EXIT_BAD_INPUT;
    }
    return report != NULL && report_is_clean(report) ? EXIT_DONE : EXIT_RUN_FAILED;
}
