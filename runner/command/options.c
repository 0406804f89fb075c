#include "reports/figure.h"
#include "runner/command/command.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/yaml_reader.h"

#include <string.h>

enum {
    MOST_JOBS = 4096
};

/* Options with a capital letter have no short form. */
static const struct option_entry {
    const char *name;
    char letter;
    bool takes_value;
} option_table[] = {{"--output", 'o', true},    {"--jobs", 'j', true},    {"--platform", 'p', true},
                    {"--stack", 's', true},     {"--ranks", 'n', true},   {"-np", 'n', true},
                    {"--ppn", 'P', true},       {"--set", 'S', true},     {"--format", 'F', true},
                    {"--markdown", 'M', false}, {"--help", 'h', false},   {"--base", 'b', true},
                    {"--within", 'W', true},    {"--between", 'B', true}, {"--compare", 'C', true},
                    {"--anchor", 'A', true},    {"--report", 'R', true},  {"--explain", 'X', false},
                    {"--trace", 'T', false},    {"--only", 'O', true},    {"--fresh", 'N', false},
                    {"--memory", 'Y', true},    {"--shard", 'K', true},   {"--on", 'L', true},
                    {"--partition", 'Q', true}, {"--account", 'U', true}, {"--time", 'E', true},
                    {"--tasks", 'G', true},     {"--sbatch", 'Z', true},  {"--task-of", 'H', true}};

static bool read_count(const char *text, guint most, guint *count)
{
    guint64 number = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL);
    *count = (guint)number;
    return is_valid;
}

static bool read_shard(options_t *options, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(value, "/", -1);
    return (g_strv_length(parts) == 2 && read_count(parts[1], PLAN_MOST_RUNS, &options->shards) &&
            read_count(parts[0], options->shards, &options->shard)) ||
           FAIL(error, "--shard: '%s' is not K/N with K from 1 to N, such as 2/8", value);
}

/* A bare number would be bytes, which nobody means. */
static bool read_memory(options_t *options, const char *value, GError **error)
{
    if (!units_parse_as(value, DIMENSION_SIZE, &options->memory, error)) {
        return FAIL_WITHIN(error, PLACE_NONE, "--memory");
    }
    return options->memory >= 0x1p20 ||
           FAIL(error, "--memory: '%s' is too little; give a size such as 8GiB", value);
}

static bool apply_to_sweep(options_t *options, const struct option_entry *option, const char *value,
                           GError **error)
{
    switch (option->letter) {
    case 'K':
        return read_shard(options, value, error);
    case 'Y':
        return read_memory(options, value, error);
    case 'G':
        return read_count(value, PLAN_MOST_RUNS, &options->tasks) ||
               FAIL(error, "--tasks: '%s' is not a number of tasks; give 1 to %d", value,
                    PLAN_MOST_RUNS);
    case 'L':
        options->is_on_slurm = strcmp(value, "slurm") == 0;
        return options->is_on_slurm || strcmp(value, "local") == 0 ||
               FAIL(error, "--on: '%s' is neither slurm nor local; --shard serves other schedulers",
                    value);
    case 'Z':
        list_add(options->for_sbatch, value);
        return g_str_has_prefix(value, "--") ||
               FAIL(error, "--sbatch: '%s' is not a long option of sbatch, such as --qos=low",
                    value);
    case 'Q':
    case 'U':
    case 'E':
        list_add(options->for_sbatch, arena_printf("%s=%s", option->name, value));
        break;
    case 'O':
        list_add(options->choices, value);
        break;
    case 'N':
        options->is_fresh = true;
        break;
    case 'H':
        options->task_of = value;
        break;
    default:
        g_assert_not_reached();
    }
    return true;
}

static bool check_together(const options_t *options, GError **error)
{
    if (options->is_on_slurm && options->shard > 0) {
        return FAIL(error, "--on slurm makes its own shards; give --tasks in place of --shard");
    }
    if (options->task_of != NULL && options->shard == 0) {
        return FAIL(error, "--task-of is for the tasks that --on slurm submits; leave it out");
    }
    return options->is_on_slurm || (options->for_sbatch->len == 0 && options->tasks == 0) ||
           FAIL(error, "--partition, --account, --time, --tasks and --sbatch need --on slurm");
}

static bool add_formats(options_t *options, const char *value, GError **error)
{
    g_auto(GStrv) formats = g_strsplit(value, ",", -1);
    for (char **format = formats; *format != NULL; format++) {
        if (!figure_check_format(*format, (place_t){"--format", 0}, error)) {
            return false;
        }
        names_add(options->formats, arena_text(*format));
    }
    return true;
}

static bool apply(options_t *options, const struct option_entry *option, const char *value,
                  GError **error)
{
    switch (option->letter) {
    case 'j':
        options->has_jobs = true;
        return read_count(value, MOST_JOBS, &options->jobs) ||
               FAIL(error, "-j: '%s' is not a number of jobs; give 1 to %d", value, MOST_JOBS);
    case 'F':
        return add_formats(options, value, error);
    case 'S':
        list_add(options->settings, value);
        break;
    case 'W':
        list_add(options->within, value);
        break;
    case 'B':
        list_add(options->between, value);
        break;
    case 'C':
        list_add(options->compared, value);
        break;
    case 'M':
        options->markdown = true;
        break;
    case 'X':
        options->explains = true;
        break;
    case 'T':
        options->traces = true;
        break;
    case 'h':
        options->help = true;
        break;
    case 'o':
        options->output = value;
        break;
    case 'b':
    case 'p':
        options->platform = value;
        break;
    case 's':
        options->stack = value;
        break;
    case 'n':
        options->ranks = value;
        break;
    case 'A':
        options->anchor = value;
        break;
    case 'R':
        options->report = value;
        break;
    case 'P':
        options->ppn = value;
        break;
    default:
        return apply_to_sweep(options, option, value, error);
    }
    return true;
}

/* Finds "--name", "--name=value", "-x" or "-xvalue"; `attached` gets the value, or NULL. */
static const struct option_entry *find_option(const char *word, const char *accepted,
                                              const char **attached, GError **error)
{
    GPtrArray *names = arena_list();
    size_t length = strcspn(word, "=");
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < G_N_ELEMENTS(option_table); i++) {
            const struct option_entry *option = &option_table[i];
            if (option->letter != 'h' && strchr(accepted, option->letter) == NULL) {
                continue;
            }
            names_add(names, option->name);
            if (pass == 0 && strlen(option->name) == length &&
                !strncmp(word, option->name, length)) {
                *attached = word[length] == '=' ? word + length + 1 : NULL;
                return option;
            }
            if (pass == 1 && g_ascii_islower(option->letter) && word[1] == option->letter) {
                *attached = word[2] != '\0' ? word + 2 : NULL;
                return option;
            }
        }
    }
    const char *name = arena_take(g_strndup(word, length));
    error_set(error, PLACE_NONE, "unknown option '%s'; %s", name, names_suggest(names, name));
    return NULL;
}

bool options_parse(int argc, char **argv, const char *accepted, options_t *options, GError **error)
{
    *options = (options_t){.operands = arena_list(),
                           .settings = arena_list(),
                           .choices = arena_list(),
                           .for_sbatch = arena_list(),
                           .formats = arena_list(),
                           .within = arena_list(),
                           .between = arena_list(),
                           .compared = arena_list(),
                           .operands_before_dashes = G_MAXUINT,
                           .jobs = g_get_num_processors()};
    bool only_operands = false;
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            list_add(options->operands, word);
            only_operands = only_operands || accepted[0] == '+';
            continue;
        }
        if (strcmp(word, "--") == 0) {
            only_operands = true;
            options->operands_before_dashes = options->operands->len;
            continue;
        }
        const char *value = NULL;
        const struct option_entry *option = find_option(word, accepted, &value, error);
        if (option == NULL) {
            return false;
        }
        if (option->takes_value && value == NULL) {
            value = ++i < argc ? argv[i] : "";
        }
        if (option->takes_value && *value == '\0') {
            return FAIL(error, "%s needs a value", word);
        }
        if (!apply(options, option, value != NULL ? value : "", error)) {
            return false;
        }
    }
    return check_together(options, error);
}

node_t *options_read_pair(const char *option, const char *pair, GError **error)
{
    node_t *map = node_new(NODE_MAP, (place_t){option, 0});
    const char *equals = strchr(pair, '=');
    if (equals == NULL || equals == pair || !g_utf8_validate(pair, -1, NULL)) {
        error_set(error, map->place, "'%s' is not KEY=VALUE, such as link.latency=1us", pair);
        return NULL;
    }
    const node_t *value = equals[1] == '[' || equals[1] == '{'
                              ? yaml_read(equals + 1, option, error)
                              : node_new_scalar(equals + 1, map->place);
    if (value == NULL) {
        return NULL;
    }
    node_put(map, arena_take(g_strndup(pair, (size_t)(equals - pair))), 0, value);
    return map;
}

node_t *options_read_settings(const GPtrArray *settings, GError **error)
{
    node_t *map = node_new(NODE_MAP, (place_t){"--set", 0});
    LIST_FOR_EACH (const char, setting, settings) {
        const node_t *pair = options_read_pair("--set", setting, error);
        if (pair == NULL) {
            return NULL;
        }
        const node_t *entry = pair->items->pdata[0];
        /* As with most options, the last one wins. */
        g_ptr_array_remove(map->items, (void *)node_get(map, entry->key));
        list_add(map->items, entry);
    }
    return map;
}
