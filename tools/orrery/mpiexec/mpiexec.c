#include "tools/orrery/mpiexec/mpiexec.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/mpiexec/command_line.h"
#include "tools/orrery/mpiexec/contexts.h"
#include "tools/orrery/mpiexec/hosts.h"
#include "tools/orrery/run/run.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define USUAL_PLATFORM "qsnet2"

const char mpiexec_details[] =
    "  It takes the options of MPICH, Open MPI, Intel MPI and 'orrery exec'.\n"
    "  One that would change the run and cannot be obeyed is refused.\n"
    "  -p PLATFORM      by default $ORRERY_PLATFORM, or else " USUAL_PLATFORM "\n"
    "  -n RANKS         also -np; by default one for each slot of the hosts, or else 1\n"
    "  -ppn N           ranks on each node; also -N, -npernode and -perhost\n"
    "  --threads N      cores and OpenMP threads of each rank; also --map-by slot:PE=N\n"
    "  --map-by WHAT    node, core, ppr:N:node or ppr:N:socket\n"
    "  -hosts LIST      as a:4,b:4; the names only tell the nodes apart\n"
    "  -hostfile FILE   lines of NAME, NAME:4 or NAME slots=4\n"
    "  -x NAME=VALUE    set a variable; also -env and -genv NAME VALUE\n"
    "  -wdir DIR        where the ranks start\n"
    "  A : -n N B       another program, with its own -n, -env, -x, -wdir, -path and -host\n"
    "  -configfile FILE the same, with a line for each program; also --app\n";

static const char *variable_or_null(const char *name)
{
    const char *value = g_getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

static void set_variables(const GPtrArray *pairs)
{
    LIST_FOR_EACH (const char, pair, pairs) {
        g_auto(GStrv) sides = g_strsplit(pair, "=", 2);
        g_setenv(sides[0], sides[1], TRUE);
    }
}

/* The run inherits this process's environment. It keeps what a login on a node would give it. */
static void set_environment(const command_line_t *line)
{
    static const char *const of_login[] = {"HOME", "PATH", "TMPDIR", NULL};
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; line->inherited != NULL && *name != NULL; name++) {
        if (!names_contain(line->inherited, *name) && !g_strv_contains(of_login, *name)) {
            g_unsetenv(*name);
        }
    }
    set_variables(line->global);
}

/* A real launcher would take the number from the allocation, which is the host's and not the
 * emulated cluster's. */
static bool check_no_allocation(GError **error)
{
    static const char *const sizes[] = {"SLURM_NTASKS", "SLURM_JOB_NUM_NODES", "PBS_NP",
                                        "LSB_DJOB_NUMPROC", "NSLOTS"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const char *size = variable_or_null(sizes[i]);
        if (size != NULL && strcmp(size, "1") != 0) {
            return FAIL(error,
                        "the emulated cluster is not this job's allocation (%s=%s); say how many "
                        "ranks to run, with -n, and how many share a node, with -ppn",
                        sizes[i], size);
        }
    }
    return true;
}

/* What job scripts say through variables in place of options. */
static bool complete_request(layout_request_t *request, GError **error)
{
    static const char *const host_files[] = {"HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE"};
    for (size_t i = 0; i < G_N_ELEMENTS(host_files) && request->hosts->len == 0; i++) {
        const char *path = variable_or_null(host_files[i]);
        if (path != NULL && !hosts_read_file(path, host_files[i], request->hosts, error)) {
            return false;
        }
    }
    const char *per_host = variable_or_null("I_MPI_PERHOST");
    if (per_host != NULL && request->per_node + request->per_socket + request->per_core == 0) {
        if (g_str_has_prefix(per_host, "all")) {
            request->per_core = 1;
        } else if (!hosts_parse_count(per_host, PLACE_NONE, "I_MPI_PERHOST", &request->per_node,
                                      error)) {
            return false;
        }
    }
    return request->ranks > 0 || request->hosts->len > 0 || check_no_allocation(error);
}

static bool read_exec_options(const command_line_t *line, options_t *options, GError **error)
{
    GPtrArray *argv = NAMES("exec");
    list_extend(argv, line->for_exec);
    list_add(argv, NULL);
    if (!options_parse(command_find("exec", NULL), (char **)argv->pdata, options, error)) {
        return false;
    }
    if (options->platform == NULL) {
        const char *platform = variable_or_null("ORRERY_PLATFORM");
        options->platform = platform != NULL ? arena_text(platform) : USUAL_PLATFORM;
    }
    options->is_quiet = true;
    return true;
}

/* `name` is that of a file, or of something that Orrery ships. */
static const char *absolute_if_file(const char *name)
{
    bool is_file =
        name != NULL && strpbrk(name, "./") != NULL && g_file_test(name, G_FILE_TEST_EXISTS);
    return is_file ? path_absolute(name) : name;
}

/* The paths in Orrery's own options stay relative to where the command was given. */
static bool enter_folder(const char *folder, options_t *options, GError **error)
{
    const char *absolute = path_absolute(folder);
    options->platform = absolute_if_file(options->platform);
    options->stack = absolute_if_file(options->stack);
    if (options->output == NULL && options->traces) {
        options->output = "results/trace";
    }
    if (options->output != NULL) {
        options->output = path_absolute(options->output);
    }
    if (chdir(folder) != 0) {
        return FAIL(error, "-wdir: cannot enter '%s': %s", folder, g_strerror(errno));
    }
    g_setenv("PWD", absolute, TRUE);
    return true;
}

/* A script means its own program, even if a built-in one has that name. */
static const char *find_program(const char *name, const char *path)
{
    g_auto(GStrv) folders = g_strsplit(arena_printf("%s:.", path != NULL ? path : ""), ":", -1);
    for (char **folder = folders; *folder != NULL && strchr(name, '/') == NULL; folder++) {
        const char *file = arena_printf("%s/%s", *folder, name);
        if (**folder != '\0' && g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(file, G_FILE_TEST_IS_EXECUTABLE)) {
            return file;
        }
    }
    return name;
}

/* The run on one node, which tells what the platform, --set and the variables make of it. */
static const run_t *plan_trial(const layout_request_t *request, const options_t *options,
                               GError **error)
{
    options_t trial = *options;
    trial.ranks = trial.ppn = arena_printf("%d", request->ranks > 0 ? request->ranks : 4);
    const plan_t *plan = exec_plan(&trial, error);
    return plan != NULL ? plan->runs->pdata[0] : NULL;
}

/* Cores for each rank mean --threads, but must not change a team's size that the user has given.
 * Returns whether the ranks get that many. */
static bool give_cores(int cores, const run_t *trial, options_t *options)
{
    if (!stack_has_threads(trial->stack)) {
        return false;
    }
    if (trial->threads.given == 0 && !trial->threads.is_in_variable) {
        options->threads = arena_printf("%d", cores);
        return true;
    }
    if (trial->machine.threads != cores) {
        fprintf(stderr, "orrery: note: a rank gets a core for each of its threads, so %s, not %d\n",
                result_cell(trial->result, "threads"), cores);
    }
    return trial->machine.threads >= cores;
}

static bool place_ranks(const layout_request_t *request, options_t *options, GError **error)
{
    const run_t *trial = NULL;
    if (layout_needs_machine(request) || request->cores_per_rank > 1) {
        trial = plan_trial(request, options, error);
        if (trial == NULL) {
            return false;
        }
    }
    const machine_t *machine =
        trial != NULL && layout_needs_machine(request) ? &trial->machine : NULL;
    bool leaves_gaps = trial != NULL && request->cores_per_rank > 1 &&
                       !give_cores(request->cores_per_rank, trial, options);
    layout_t layout;
    if (!layout_find(request, machine, &layout, error)) {
        return false;
    }
    options->ranks = arena_printf("%d", layout.ranks);
    /* Otherwise --set may give it. */
    if (machine != NULL || request->per_node > 0) {
        options->ppn = arena_printf("%d", layout.ppn);
    }
    bool has_binding = false;
    LIST_FOR_EACH (const char, setting, options->settings) {
        has_binding = has_binding || g_str_has_prefix(setting, "node.binding=");
    }
    if ((layout.is_spread || leaves_gaps) && !has_binding) {
        list_add(options->settings, "node.binding=spread");
    }
    if (!layout.is_cyclic) {
        return true;
    }
    LIST_FOR_EACH (const char, setting, options->settings) {
        if (g_str_has_prefix(setting, "placement=") && strcmp(setting, "placement=cyclic") != 0) {
            return FAIL(error,
                        "the hosts are to take turns, which --set %s undoes; give one or the other",
                        setting);
        }
    }
    list_add(options->settings, "placement=cyclic");
    return true;
}

static bool redirect(const command_line_t *line, GError **error)
{
    if ((line->has_no_input && freopen("/dev/null", "r", stdin) == NULL) ||
        (line->merges_stderr && dup2(STDOUT_FILENO, STDERR_FILENO) < 0)) {
        return FAIL(error, "cannot redirect the ranks' streams: %s", g_strerror(errno));
    }
    return true;
}

/* A program is sought from the folder in which it starts. */
static bool add_program(const command_line_t *line, const context_t *context, options_t *options,
                        GError **error)
{
    const char *folder = context->folder != NULL ? path_absolute(context->folder) : NULL;
    const char *start = path_absolute(".");
    if (folder != NULL && chdir(folder) != 0) {
        return FAIL(error, "-wdir: cannot enter '%s': %s", context->folder, g_strerror(errno));
    }
    GPtrArray *words = context->program;
    const char *name =
        find_program(words->pdata[0], context->path != NULL ? context->path : line->path);
    words->pdata[0] =
        (void *)(folder != NULL && strchr(name, '/') != NULL ? path_absolute(name) : name);
    if (folder != NULL) {
        list_add(context->variables, arena_printf("PWD=%s", folder));
    }
    list_add(options->programs,
             ARENA_MAKE(program_request_t, words, arena_printf("%d", context->ranks),
                        context->variables, folder, NULL));
    return folder == NULL || chdir(start) == 0 ||
           FAIL(error, "cannot return to '%s': %s", start, g_strerror(errno));
}

static bool prepare(command_line_t *line, options_t *options, GError **error)
{
    bool has_several = line->contexts->len > 1;
    LIST_FOR_EACH (const context_t, context, line->contexts) {
        if (context->program->len == 0) {
            return FAIL(
                error,
                has_several
                    ? "give a program on each side of ':', as in: mpiexec -n 1 ./ice : -n 4 "
                      "./ocean; if it is an argument, use 'orrery exec'"
                    : "give a program, as in: mpiexec -n 4 ./solver; --help lists the options");
        }
    }
    if (!read_exec_options(line, options, error)) {
        return false;
    }
    options->operands = ((context_t *)line->contexts->pdata[0])->program;
    options->programs = arena_list();
    if (line->is_by_hand) {
        options->ranks = "1";
        list_add(options->programs, ARENA_MAKE(program_request_t, .words = options->operands));
        return true;
    }
    if (!contexts_join(line, error)) {
        return false;
    }
    /* The launcher's own variables count if -genv gives them, and also if -genvnone hides them. */
    set_variables(line->global);
    if (!complete_request(&line->request, error) ||
        (line->folder != NULL && !enter_folder(line->folder, options, error))) {
        return false;
    }
    set_environment(line);
    LIST_FOR_EACH (const context_t, context, line->contexts) {
        if (!add_program(line, context, options, error)) {
            return false;
        }
    }
    return place_ranks(&line->request, options, error) && redirect(line, error);
}

int mpiexec_run(char **argv, GError **error)
{
    command_line_t line;
    options_t options;
    if (!command_line_read(argv, &line, error)) {
        return EXIT_BAD_INPUT;
    }
    if (line.wants_help) {
        printf("Usage: mpiexec [OPTION]... PROGRAM [ARG]... [: [OPTION]... PROGRAM [ARG]...]...\n\n"
               "Run MPI programs on an emulated cluster.\n\n%s",
               mpiexec_details);
        return EXIT_DONE;
    }
    if (line.wants_version) {
        puts("mpiexec (Orrery) " ORRERY_VERSION);
        return EXIT_DONE;
    }
    return prepare(&line, &options, error) ? command_exec(&options, error) : EXIT_BAD_INPUT;
}
