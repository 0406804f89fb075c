#include "tools/orrery/sweep/slurm.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"
#include "support/pattern.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Slurm's usual limit, within which a list of indices also fits on a command line. */
    LARGEST_ARRAY = 1001,
    CANCEL_CHECKS = 20,
    CANCEL_PAUSE_MICROSECONDS = 500000
};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* So that Ctrl-C also ends a command that waits for the controller. */
static void unblock_signals(void *unused)
{
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A user's defaults for other jobs would hide tasks, make sbatch wait for them, change their
 * environment and streams, or signal them. The clusters are given as an option. */
static char **environment_without_defaults(void)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name != NULL; name++) {
        if (matches("^(SQUEUE_.*|SCANCEL_.*|SLURM_(CLUSTERS|EXIT_ERROR)|"
                    "SBATCH_(CLUSTERS|WAIT|GET_USER_ENV|INPUT|ERROR|SIGNAL))$",
                    *name)) {
            environment = g_environ_unsetenv(environment, *name);
        }
    }
    return environment;
}

/* The start of a command line. */
static GPtrArray *command_for(const char *clusters, const char *name)
{
    GPtrArray *argv = arena_list();
    list_add(argv, name);
    if (clusters != NULL) {
        list_add(argv, arena_printf("--clusters=%s", clusters));
    }
    return argv;
}

const char *slurm_spell_command(const slurm_t *slurm, const char *name)
{
    return names_join(command_for(slurm->clusters, name), " ");
}

/* A command about all of this folder's jobs. */
static GPtrArray *command_for_jobs(const slurm_t *slurm, const char *name)
{
    GPtrArray *argv = command_for(slurm->clusters, name);
    list_add(argv, arena_printf("--user=%u", getuid()));
    list_add(argv, arena_printf("--name=%s", slurm->job_name));
    return argv;
}

/* Its output, which the caller frees; NULL on error. */
static char *call(GPtrArray *argv, GError **error)
{
    g_auto(GStrv) environment = environment_without_defaults();
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    const char *name = argv->pdata[0];
    int status = 0;
    list_add(argv, NULL);
    if (!g_spawn_sync(NULL, (char **)argv->pdata, environment, G_SPAWN_SEARCH_PATH, unblock_signals,
                      NULL, &output, &complaint, &status, NULL)) {
        return FAIL_NULL(
            error, PLACE_NONE,
            "cannot start Slurm's %s; run this on a node that submits jobs, or use --shard "
            "with another scheduler",
            name);
    }
    if (status != 0) {
        return FAIL_NULL(error, PLACE_NONE, "%s failed: %s", name,
                         g_strstrip(*complaint != '\0' ? complaint : output));
    }
    g_assert(output != NULL);
    return g_steal_pointer(&output);
}

bool slurm_check_option(const char *option, GError **error)
{
    static const struct {
        const char *names, *reason;
    } refusals[] = {
        {"--array --job-name --wrap --uid",
         "Orrery makes the jobs, and finds them by name and user"},
        {"--wait", "Orrery itself waits for the tasks"},
        {"--quiet --test-only --help --usage --version", "sbatch would give no job's ID"},
        {"--export --export-file --get-user-env",
         "tasks need this command's environment to give the results that it would"}};
    if (!matches("^--[a-z][a-z0-9-]*(=|$)", option)) {
        return FAIL(error, "--sbatch: '%s' is not a long option of sbatch, such as --qos=low",
                    option);
    }
    if (matches("^--export=(?i)ALL(,|$)", option)) {
        return true;
    }
    /* sbatch also takes the start of a name. */
    const char *start = arena_take(g_strndup(option, strcspn(option, "=")));
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        if (strstr(refusals[i].names, start) != NULL) {
            return FAIL(error, "--sbatch: leave out '%s': %s", option, refusals[i].reason);
        }
    }
    return true;
}

/* The task script keeps its own log, since Slurm would expand a '%' in the folder's name. The
 * user's options come last, so that one that lacks its value cannot swallow one of these. */
static GPtrArray *sbatch_command(const slurm_t *slurm, const char *mode, const char *indices)
{
    GPtrArray *argv = command_for(slurm->clusters, "sbatch");
    list_add(argv, mode);
    list_add(argv, "--output=/dev/null");
    list_add(argv, "--export=ALL");
    list_add(argv, arena_printf("--job-name=%s", slurm->job_name));
    list_add(argv, arena_printf("--array=%s", indices));
    list_extend(argv, slurm->options);
    list_add(argv, install_path("lib/orrery/slurm_task.sh"));
    return argv;
}

static bool fail_refused(const GError *refusal, GError **error)
{
    return FAIL(error,
                "Slurm refused the job; check --partition, --account, --time, --tasks and what "
                "else it is asked for. %s",
                refusal->message);
}

const char *slurm_submit(slurm_t *slurm, const char *indices, const GPtrArray *arguments,
                         GError **error)
{
    GPtrArray *argv = sbatch_command(slurm, "--parsable", indices);
    list_extend(argv, arguments);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *output = call(argv, &refusal);
    if (output == NULL) {
        fail_refused(refusal, error);
        return NULL;
    }
    /* A site's wrapper may print other lines too, or drop --parsable. */
    const char *job =
        pattern_find("^(?:Submitted batch job )?(\\d+)(?:;\\S+| on cluster \\S+)?\\h*$", output);
    const char *cluster =
        pattern_find("^(?:\\d+;|Submitted batch job \\d+ on cluster )(\\S+)", output);
    if (job == NULL) {
        return FAIL_NULL(error, PLACE_NONE,
                         "sbatch gave '%s', not a job's ID; submit jobs that use --shard",
                         g_strstrip(output));
    }
    /* --clusters needs Slurm's database, so it is not brought in for the local cluster. */
    if (cluster != NULL &&
        (slurm->clusters != NULL || g_strcmp0(cluster, slurm->local_cluster) != 0)) {
        slurm->clusters = cluster;
    }
    return job;
}

static slurm_phase_t phase_of_pending(const char *reason)
{
    if (matches("^JobHeld(User|Admin)", reason)) {
        return SLURM_HELD;
    }
    /* Holds after a failure, and requests that can never be met. */
    if (matches("requeued.held|requeued.in.held|JobHoldMaxRequeue|DependencyNeverSatisfied|"
                "BadConstraints|PartitionTimeLimit|PerJob",
                reason)) {
        return SLURM_STUCK;
    }
    return SLURM_WAITING;
}

/* Any other state, such as COMPLETING or STAGE_OUT, may still be writing results. */
static slurm_phase_t phase_of(const char *state)
{
    if (matches("^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|"
                "REVOKED|TIMEOUT)$",
                state)) {
        return SLURM_ENDED;
    }
    if (matches("^(REQUEUE_HOLD|RESV_DEL_HOLD|SPECIAL_EXIT)$", state)) {
        return SLURM_STUCK;
    }
    if (matches("^(CONFIGURING|REQUEUED|REQUEUE_FED|STOPPED|SUSPENDED)$", state)) {
        return SLURM_WAITING;
    }
    return SLURM_RUNNING;
}

GHashTable *slurm_list(const slurm_t *slurm, GError **error)
{
    GPtrArray *argv = command_for_jobs(slurm, "squeue");
    list_extend(argv, NAMES("--all", "--array", "--noheader", "--states=all", "--format=%i %T %r"));
    g_autofree char *output = call(argv, error);
    if (output == NULL) {
        return NULL;
    }
    GHashTable *statuses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    LIST_FOR_EACH (const char, line, names_split(output, "\n")) {
        g_auto(GStrv) words = g_strsplit(line, " ", 3);
        if (g_strv_length(words) != 3 || !g_ascii_isdigit(words[0][0])) {
            continue;
        }
        slurm_status_t status = {phase_of(words[1]), g_intern_string(words[1])};
        if (strcmp(words[1], "PENDING") == 0) {
            status = (slurm_status_t){phase_of_pending(words[2]), g_intern_string(words[2])};
        }
        g_hash_table_insert(statuses, g_strdup(words[0]), g_memdup2(&status, sizeof status));
    }
    return statuses;
}

static gboolean is_active(void *task, void *status, void *unused)
{
    (void)task;
    (void)unused;
    return ((const slurm_status_t *)status)->phase != SLURM_ENDED;
}

static bool check_none_active(const slurm_t *slurm, GError **error)
{
    g_autoptr(GHashTable) statuses = slurm_list(slurm, error);
    if (statuses != NULL && g_hash_table_find(statuses, is_active, NULL) != NULL) {
        return FAIL(error,
                    "Slurm still has tasks for this folder; wait for them, or end them with '%s "
                    "--name %s'",
                    slurm_spell_command(slurm, "scancel"), slurm->job_name);
    }
    return statuses != NULL;
}

bool slurm_cancel_task(const slurm_t *slurm, const char *id, GError **error)
{
    GPtrArray *argv = command_for(slurm->clusters, "scancel");
    list_add(argv, id);
    g_autofree char *output = call(argv, error);
    return output != NULL;
}

bool slurm_cancel(const slurm_t *slurm, GError **error)
{
    g_autofree char *output = call(command_for_jobs(slurm, "scancel"), NULL);
    /* timeout(1) signals this command and then its whole group, which may end scancel. */
    if (output == NULL) {
        output = call(command_for_jobs(slurm, "scancel"), NULL);
    }
    if (output == NULL) {
        return FAIL(error, "cannot cancel the tasks; try '%s --name %s'",
                    slurm_spell_command(slurm, "scancel"), slurm->job_name);
    }
    for (int i = 0; i < CANCEL_CHECKS && !check_none_active(slurm, NULL); i++) {
        g_usleep(CANCEL_PAUSE_MICROSECONDS);
    }
    return true;
}

/* NULL on error. */
static const char *read_configuration(const char *cluster, GError **error)
{
    GPtrArray *argv = command_for(cluster, "scontrol");
    list_add(argv, "show");
    list_add(argv, "config");
    char *output = call(argv, error);
    return output != NULL ? arena_take(output) : NULL;
}

static guint limit_in(const char *configuration, const char *pattern, guint otherwise)
{
    const char *limit = pattern_find(pattern, configuration);
    return limit != NULL ? (guint)MIN(strtoul(limit, NULL, 10), otherwise) : otherwise;
}

/* The least of the clusters that may take the jobs. The local one stands in for "all", and for one
 * that does not answer. */
static guint find_array_size(const char *clusters, const char *local_configuration)
{
    guint size = LARGEST_ARRAY;
    LIST_FOR_EACH (const char, name, names_split(clusters != NULL ? clusters : "all", ",")) {
        const char *own = strcmp(name, "all") != 0 ? read_configuration(name, NULL) : NULL;
        const char *configuration = own != NULL ? own : local_configuration;
        size = limit_in(configuration, "^MaxArraySize *= (\\d+)", size);
        size = limit_in(configuration, "max_array_tasks=(\\d+)", size);
    }
    return size;
}

/* Takes the choice of clusters out of the options, since every command needs it. */
static void take_options(slurm_t *slurm, const GPtrArray *options)
{
    static const char *const variables[] = {"SLURM_CLUSTERS", "SBATCH_CLUSTERS"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        if (value != NULL && *value != '\0') {
            slurm->clusters = value;
        }
    }
    slurm->options = arena_list();
    LIST_FOR_EACH (const char, option, options) {
        if (matches("^--clusters?=.", option)) {
            slurm->clusters = strchr(option, '=') + 1;
        } else {
            list_add(slurm->options, option);
        }
    }
}

/* A trial gives one answer for nodes that are down and for nodes that are too small. A job can wait
 * for the former, so the submission itself must judge. */
static bool try_submission(const slurm_t *slurm, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    g_autofree char *output = call(sbatch_command(slurm, "--test-only", "0"), &refusal);
    return output != NULL || strstr(refusal->message, "not available") != NULL ||
           fail_refused(refusal, error);
}

const slurm_t *slurm_connect(const char *folder, const GPtrArray *options, GError **error)
{
    const char *configuration = read_configuration(NULL, error);
    if (configuration == NULL) {
        return NULL;
    }
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, path_absolute(folder), -1);
    slurm_t *slurm = ARENA_NEW(slurm_t);
    slurm->job_name = arena_printf("orrery-%.12s", hash);
    slurm->local_cluster = pattern_find("^ClusterName *= (\\S+)", configuration);
    take_options(slurm, options);
    slurm->array_size = find_array_size(slurm->clusters, configuration);
    if (slurm->array_size == 0) {
        return FAIL_NULL(error, PLACE_NONE,
                         "this Slurm allows no job arrays; submit jobs that use --shard");
    }
    return check_none_active(slurm, error) && try_submission(slurm, error) ? slurm : NULL;
}
