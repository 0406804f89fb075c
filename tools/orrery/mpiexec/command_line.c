#include "tools/orrery/mpiexec/command_line.h"

#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"
#include "support/source.h"
#include "tools/orrery/mpiexec/hosts.h"

#include <getopt.h>
#include <stddef.h>
#include <string.h>

/* An option as it was given. */
typedef struct given {
    const char *name;           /* with its dashes */
    const char *value, *second; /* NULL where it takes none */
    const char *detail;         /* from the table */
    command_line_t *line;
    context_t *context;
} given_t;

typedef bool reader_t(const given_t *given, GError **error);

/* The table stands in for a value that the option's name implies. */
static const char *value_of(const given_t *given)
{
    return given->value != NULL ? given->value : given->detail;
}

static bool read_count(const given_t *given, const char *text, int *count, GError **error)
{
    return hosts_parse_count(text, PLACE_NONE, given->name, count, error);
}

static bool read_ranks(const given_t *given, GError **error)
{
    return read_count(given, given->value, &given->context->ranks, error);
}

static bool read_cores_per_rank(const given_t *given, GError **error)
{
    return read_count(given, given->value, &given->line->request.cores_per_rank, error);
}

/* Only MPICH's core:N has a bearing. */
static bool read_binding(const given_t *given, GError **error)
{
    const char *cores = pattern_find("^core:([1-9][0-9]*)$", given->value);
    return cores == NULL || read_count(given, cores, &given->line->request.cores_per_rank, error);
}

/* So many ranks on each object. The last such option wins. */
static bool read_share(const given_t *given, const char *count, const char *object, GError **error)
{
    layout_request_t *request = &given->line->request;
    request->per_node = request->per_socket = request->per_core = 0;
    if (pattern_matches("^(node|board)$", object)) {
        return read_count(given, count, &request->per_node, error);
    }
    if (pattern_matches("^(socket|package|numa)$", object)) {
        return read_count(given, count, &request->per_socket, error);
    }
    if (pattern_matches("^(core|hwthread)$", object)) {
        return read_count(given, count, &request->per_core, error);
    }
    return FAIL(error, "%s: an emulated node has no '%s'; use node, socket or core", given->name,
                object);
}

static bool read_per_node(const given_t *given, GError **error)
{
    return read_share(given, value_of(given), "node", error);
}

static bool read_per_socket(const given_t *given, GError **error)
{
    return read_share(given, given->value, "socket", error);
}

static bool read_order(const given_t *given, const char *object, order_t *order, GError **error)
{
    if (pattern_matches("^node$", object)) {
        *order = ORDER_BY_NODE;
    } else if (pattern_matches("^(socket|package|numa)$", object)) {
        *order = ORDER_BY_SOCKET;
    } else if (pattern_matches("^(slot|core|hwthread|board|fill)$", object)) {
        *order = ORDER_BY_SLOT;
    } else {
        return FAIL(error, "%s %s cannot be obeyed; use node, slot, core or ppr:N:node",
                    given->name, object);
    }
    return true;
}

static bool read_modifier(const given_t *given, const char *word, GError **error)
{
    layout_request_t *request = &given->line->request;
    if (pattern_matches("^PE=", word)) {
        return read_count(given, word + strlen("PE="), &request->cores_per_rank, error);
    }
    /* Every host gets its share, as a block. */
    if (pattern_matches("^SPAN$", word)) {
        request->mapping = ORDER_BY_NODE;
        request->ranking = request->ranking != ORDER_UNSAID ? request->ranking : ORDER_BY_SLOT;
        return true;
    }
    if (!pattern_matches("^((NO)?OVERSUBSCRIBE|(NO)?INHERIT|NOLOCAL|HWTCPUS|CORECPUS|DISPLAY)$",
                         word)) {
        return FAIL(error, "%s: '%s' cannot be obeyed; leave it out", given->name, word);
    }
    return true;
}

/* OBJECT or ppr:N:OBJECT, and then modifiers. Open MPI 5 lets the object be empty. */
static bool read_mapping(const given_t *given, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(value_of(given), ":,", -1);
    char **modifiers = parts + 1;
    if (pattern_matches("^ppr$", parts[0])) {
        if (g_strv_length(parts) < 3) {
            return FAIL(error, "%s: write ppr:N:node or ppr:N:socket", given->name);
        }
        if (!read_share(given, parts[1], parts[2], error)) {
            return false;
        }
        modifiers = parts + 3;
    } else if (*parts[0] != '\0' &&
               !read_order(given, parts[0], &given->line->request.mapping, error)) {
        return false;
    }
    for (char **modifier = modifiers; *modifier != NULL; modifier++) {
        if (!read_modifier(given, *modifier, error)) {
            return false;
        }
    }
    return true;
}

static bool read_ranking(const given_t *given, GError **error)
{
    return read_order(given, given->value, &given->line->request.ranking, error);
}

/* Open MPI lets a list pick from a file, and MPICH refuses the two together. */
static bool read_hosts(const given_t *given, GError **error)
{
    context_t *context = given->context;
    bool is_file = given->detail != NULL;
    if (context->host_option != NULL &&
        (is_file || strcmp(context->host_option, given->name) != 0)) {
        return FAIL(error, "%s and %s both name the hosts; give one of them", context->host_option,
                    given->name);
    }
    context->host_option = given->name;
    if (is_file) {
        return hosts_read_file(given->value, given->name, context->hosts, error);
    }
    return hosts_read_list(given->value, given->name, context->hosts, error);
}

/* Open MPI's own parameters. Most choose a transport, which is the platform's business here. */
static bool check_mca(const char *option, const char *name, GError **error)
{
    if (pattern_matches("^rmaps_.*oversubscribe$", name)) {
        return true;
    }
    if (pattern_matches(
            "^rmaps|hostfile|rankfile|env_list|param_files?$|tag_output|timestamp_output|"
            "output_filename",
            name)) {
        return FAIL(error, "%s %s cannot be obeyed; use -ppn, --map-by, -hostfile or -x", option,
                    name);
    }
    if (pattern_matches("^coll_.*(algorithm|rules_filename)|eager_limit|rndv_thresh", name)) {
        return FAIL(error,
                    "%s %s cannot be obeyed; use --set with one of the mpi parameters of 'orrery "
                    "list parameters'",
                    option, name);
    }
    return true;
}

static bool read_mca(const given_t *given, GError **error)
{
    return check_mca(given->name, given->value, error);
}

static bool add_variable(const given_t *given, GPtrArray *list, GError **error)
{
    const char *pair =
        given->second != NULL ? arena_printf("%s=%s", given->value, given->second) : given->value;
    const char *name = arena_take(g_strndup(pair, strcspn(pair, "=")));
    if (!pattern_matches("^[^-\\s]\\S*$", name)) {
        return FAIL(error, "%s: '%s' is not the name of a variable", given->name, name);
    }
    if (g_str_has_prefix(name, "OMPI_MCA_") &&
        !check_mca(given->name, name + strlen("OMPI_MCA_"), error)) {
        return false;
    }
    /* A name alone asks for what the ranks inherit anyway. */
    if (strchr(pair, '=') != NULL) {
        list_add(list, pair);
    }
    return true;
}

static bool read_global(const given_t *given, GError **error)
{
    return add_variable(given, given->line->global, error);
}

static bool read_local(const given_t *given, GError **error)
{
    return add_variable(given, given->context->variables, error);
}

static bool read_folder(const given_t *given, GError **error)
{
    (void)error;
    given->context->folder = given->value;
    return true;
}

static bool read_path(const given_t *given, GError **error)
{
    (void)error;
    given->context->path = given->value;
    return true;
}

static bool read_inherited(const given_t *given, GError **error)
{
    (void)error;
    command_line_t *line = given->line;
    line->inherited = line->inherited != NULL ? line->inherited : arena_list();
    list_extend(line->inherited, names_split(value_of(given), ","));
    return true;
}

static bool read_stdin(const given_t *given, GError **error)
{
    given->line->has_no_input = strcmp(given->value, "none") == 0;
    if (!given->line->has_no_input && strcmp(given->value, "0") != 0) {
        return FAIL(error, "%s %s cannot be obeyed: only rank 0 has input; give 0 or none",
                    given->name, given->value);
    }
    return true;
}

static bool read_timeout(const given_t *given, GError **error)
{
    int seconds = 0;
    if (strcmp(given->value, "0") == 0) {
        return true;
    }
    if (!read_count(given, given->value, &seconds, error)) {
        return false;
    }
    list_add(given->line->for_exec, arena_printf("--set=timeout=%ds", seconds));
    return true;
}

static bool read_for_exec(const given_t *given, GError **error)
{
    (void)error;
    list_add(given->line->for_exec, given->name);
    if (given->value != NULL) {
        list_add(given->line->for_exec, given->value);
    }
    return true;
}

static bool refuse(const given_t *given, GError **error)
{
    return FAIL(error, "%s cannot be obeyed: %s", given->name, given->detail);
}

/* The words that follow an option. */
typedef enum values {
    NO_VALUE,
    ONE_VALUE,
    TWO_VALUES,
    PAIR_OR_TWO_VALUES /* NAME=VALUE, or NAME VALUE */
} values_t;

typedef struct option_row {
    const char *names; /* with spaces between; each takes one dash or two */
    values_t values;
    reader_t *read; /* or NULL */
    const char *detail;
    size_t field; /* of command_line_t, which gets the value or true; 0 for none */
} option_row_t;

#define STORED_IN(name) .field = offsetof(command_line_t, name)

static const option_row_t rows[] = {
    {"n np c ranks", ONE_VALUE, .read = read_ranks},
    {"ppn perhost grr N npernode", ONE_VALUE, .read = read_per_node},
    {"pernode", NO_VALUE, .read = read_per_node, .detail = "1"},
    {"npersocket", ONE_VALUE, .read = read_per_socket},
    {"cpus-per-proc cpus-per-rank cpus-per-task", ONE_VALUE, .read = read_cores_per_rank},
    {"bind-to", ONE_VALUE, .read = read_binding},
    {"map-by", ONE_VALUE, .read = read_mapping},
    {"bynode rr", NO_VALUE, .read = read_mapping, .detail = "node"},
    {"byslot bycore", NO_VALUE, .read = read_mapping, .detail = "core"},
    {"bysocket", NO_VALUE, .read = read_mapping, .detail = "socket"},
    {"rank-by", ONE_VALUE, .read = read_ranking},
    {"H host hosts hostlist", ONE_VALUE, .read = read_hosts},
    {"f hostfile machinefile machine default-hostfile", ONE_VALUE, .read = read_hosts,
     .detail = "file"},
    {"x", ONE_VALUE, .read = read_local},
    {"env", PAIR_OR_TWO_VALUES, .read = read_local},
    {"genv", PAIR_OR_TWO_VALUES, .read = read_global},
    {"envlist genvlist", ONE_VALUE, .read = read_inherited},
    {"envnone genvnone", NO_VALUE, .read = read_inherited, .detail = ""},
    {"mca gmca omca prtemca pmixmca gpmixmca", TWO_VALUES, .read = read_mca},
    {"stdin", ONE_VALUE, .read = read_stdin},
    {"timeout", ONE_VALUE, .read = read_timeout},
    {"wdir wd", ONE_VALUE, .read = read_folder},
    {"path", ONE_VALUE, .read = read_path},
    {"gwdir", ONE_VALUE, STORED_IN(folder)},
    {"gpath", ONE_VALUE, STORED_IN(path)},
    {"configfile app", ONE_VALUE, STORED_IN(file)},
    {"merge-stderr-to-stdout", NO_VALUE, STORED_IN(merges_stderr)},
    {"h help", NO_VALUE, STORED_IN(wants_help)},
    {"V version info", NO_VALUE, STORED_IN(wants_version)},
    /* From a program that was started with no launcher. */
    {"by-hand", NO_VALUE, STORED_IN(is_by_hand)},
    {"p platform s stack set o format memory threads", ONE_VALUE, .read = read_for_exec},
    {"trace", NO_VALUE, .read = read_for_exec},

    /* Binding, remote start-up, transports and diagnostics have no bearing on an emulated run. */
    {"binding membind cpu-set cpu-list topolib launcher launcher-exec bootstrap "
     "bootstrap-exec bootstrap-exec-args launch-agent rmk demux iface localhost prefix "
     "branch-count display",
     .values = ONE_VALUE},
    {"oversubscribe nooversubscribe allow-run-as-root bind-to-core bind-to-socket bind-to-none "
     "use-hwthread-cpus nolocal skip-launch-node noprefix envall genvall enable-x disable-x "
     "disable-hostname-propagation pmi-port preload-binary q quiet v verbose report-bindings "
     "display-map display-allocation print-rank-map print-all-exitcodes ordered-output "
     "get-stack-traces report-state-on-timeout leave-session-attached debug-daemons silent-abort",
     .values = NO_VALUE},

    {"file", .read = refuse,
     .detail = "give the programs on the command line, or with -configfile"},
    {"rf rankfile ppr order-nodes soft arch", .read = refuse,
     .detail = "Orrery fills equal nodes; use -n with -ppn or --map-by"},
    {"l prepend-rank prepend-pattern tag-output timestamp-output xml xterm", .read = refuse,
     .detail = "Orrery does not label the ranks' output; leave it out"},
    {"output output-filename outfile outfile-pattern errfile errfile-pattern xml-file",
     .read = refuse,
     .detail =
         "the ranks share one output; redirect it in the shell, or give -o for a result folder"},
    {"tune am", .read = refuse,
     .detail = "Orrery's MPI has parameters of its own; use --set, and -x for variables"},
    {"gdb gtool tv debug debugger aps mps check check_mpi", .read = refuse,
     .detail = "tools cannot attach to emulated ranks; try --trace or 'orrery explain'"},
    {"usize enable-recovery disable-auto-cleanup with-ft max-restarts continuous", .read = refuse,
     .detail = "a run has a fixed set of ranks, and ends when one fails; leave it out"},
};

enum {
    /* getopt returns this plus the row's position. */
    GETOPT_FIRST_ROW = 256
};

/* Also lists every name, with one dash. */
static GArray *describe_to_getopt(GPtrArray *names)
{
    GArray *known = g_array_new(TRUE, TRUE, sizeof(struct option));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        LIST_FOR_EACH (const char, word, names_split(rows[i].names, " ")) {
            /* A flag's value is caught later, with a better message than getopt's. */
            struct option option = {
                word, rows[i].values == NO_VALUE ? optional_argument : required_argument, NULL,
                GETOPT_FIRST_ROW + (int)i};
            g_array_append_val(known, option);
            list_add(names, arena_printf("-%s", word));
        }
    }
    return known;
}

static bool read_option(const option_row_t *row, given_t *given, char **argv, GError **error)
{
    if (row->values == NO_VALUE && given->value != NULL && row->read != refuse) {
        return FAIL(error, "%s takes no value; give it alone, or leave it out", given->name);
    }
    if (row->values != NO_VALUE && (given->value == NULL || *given->value == '\0')) {
        return FAIL(error, "%s needs a value", given->name);
    }
    if (row->values == TWO_VALUES ||
        (row->values == PAIR_OR_TWO_VALUES && strchr(given->value, '=') == NULL)) {
        if (argv[optind] == NULL) {
            return FAIL(error, "%s needs a name and a value", given->name);
        }
        given->second = argv[optind++];
    }
    void *field = (char *)given->line + row->field;
    if (row->field != 0 && row->values == NO_VALUE) {
        *(bool *)field = true;
    } else if (row->field != 0) {
        *(const char **)field = given->value;
    }
    return row->read == NULL || row->read(given, error);
}

/* Reads the options from argv[1] on, and leaves `optind` after them. */
static bool read_options(char **argv, command_line_t *line, context_t *context, GError **error)
{
    GPtrArray *names = arena_list();
    g_autoptr(GArray) known = describe_to_getopt(names);
    int argc = (int)g_strv_length(argv);
    int code = 0;
    optind = 0;
    for (int at = 1; (code = getopt_long_only(argc, argv, "+:", (void *)known->data, NULL)) != -1;
         at = optind) {
        const char *name = arena_take(g_strndup(argv[at], strcspn(argv[at], "=")));
        const char *with_one_dash = name + g_str_has_prefix(name, "--");
        /* getopt also takes the start of a name, which may be another launcher's option. */
        if (code == '?' || !names_contain(names, with_one_dash)) {
            const char *nearest = names_nearest(names, with_one_dash);
            return FAIL(error, "unknown option '%s'; %s", name,
                        nearest != NULL ? arena_printf("did you mean '%s'?", nearest)
                                        : "see 'orrery-mpiexec --help'");
        }
        const option_row_t *row = &rows[(code == ':' ? optopt : code) - GETOPT_FIRST_ROW];
        given_t given = {name, code == ':' ? NULL : optarg, NULL, row->detail, line, context};
        if (!read_option(row, &given, argv, error)) {
            return false;
        }
    }
    return true;
}

/* Each line of the file is a context. Returns a command line of its words, or NULL. */
static char **read_file(const char *path, GError **error)
{
    const char *text = source_read(path, PLACE_NONE, error);
    if (text == NULL) {
        return NULL;
    }
    GPtrArray *words = NAMES(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i] != NULL; i++) {
        g_auto(GStrv) own = NULL;
        if (pattern_matches("^\\s*(#.*)?$", lines[i])) {
            continue;
        }
        if (!g_shell_parse_argv(lines[i], NULL, &own, error)) {
            error_locate(error, (place_t){path, i + 1}, NULL);
            return NULL;
        }
        if (words->len > 1 && strcmp(words->pdata[words->len - 1], ":") != 0) {
            list_add(words, ":");
        }
        for (char **word = own; *word != NULL; word++) {
            list_add(words, arena_text(*word));
        }
    }
    list_add(words, NULL);
    return (char **)words->pdata;
}

static context_t *add_context(command_line_t *line)
{
    context_t *context = ARENA_MAKE(context_t, .program = arena_list(), .variables = arena_list(),
                                    .hosts = arena_list());
    list_add(line->contexts, context);
    return context;
}

bool command_line_read(char **argv, command_line_t *line, GError **error)
{
    *line = (command_line_t){
        .for_exec = arena_list(), .contexts = arena_list(), .global = arena_list()};
    context_t *context = add_context(line);
    bool is_in_file = false;
    while (argv != NULL && read_options(argv, line, context, error)) {
        argv += optind;
        if (line->file != NULL && (*argv != NULL || is_in_file)) {
            return FAIL(error,
                        "'%s' is to give the programs; end the command line after the options, and "
                        "name no file in it",
                        line->file);
        }
        if (line->file != NULL) {
            argv = read_file(g_steal_pointer(&line->file), error);
            is_in_file = true;
            continue;
        }
        /* A program that was started by hand keeps its colons. */
        for (; *argv != NULL && (line->is_by_hand || strcmp(*argv, ":") != 0); argv++) {
            list_add(context->program, *argv);
        }
        if (*argv == NULL) {
            return true;
        }
        context = add_context(line);
    }
    return false;
}
