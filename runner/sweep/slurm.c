#include "runner/sweep/slurm.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"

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

/* So that Ctrl-C also ends a command that waits for the controller. */
static void unblock_signals(void *unused)
{
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A user's defaults for squeue and scancel would hide tasks. */
static char **environment_without_filters(void)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name != NULL; name++) {
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_")) {
            environment = g_environ_unsetenv(environment, *name);
        }
    }
    return environment;
}

/* Its output, which the caller frees; NULL on error. */
static char *call(GPtrArray *argv, GError **error)
{
    g_auto(GStrv) environment = environment_without_filters();
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    const char *name = argv->pdata[0];
    int status = 0;
    list_add(argv, NULL);
    if (!g_spawn_sync(NULL, (char **)argv->pdata, environment, G_SPAWN_SEARCH_PATH, unblock_signals,
                      NULL, &output, &complaint, &status, NULL)) {
        error_set(error, PLACE_NONE,
                  "cannot start Slurm's %s; run this on a node that submits jobs, or use --shard "
                  "with another scheduler",
                  name);
        return NULL;
    }
    if (status != 0) {
        error_set(error, PLACE_NONE, "%s failed: %s", name,
                  g_strstrip(*complaint != '\0' ? complaint : output));
        return NULL;
    }
    return g_steal_pointer(&output);
}

/* The task script keeps its own log, since Slurm would expand a '%' in the folder's name. */
static GPtrArray *sbatch_command(const slurm_t *slurm, const char *mode, const char *indices)
{
    GPtrArray *argv = names_from((const char *const[]){"sbatch", "--output=/dev/null", NULL});
    g_ptr_array_extend(argv, slurm->options, NULL, NULL);
    list_add(argv, arena_printf("--job-name=%s", slurm->job_name));
    list_add(argv, arena_printf("--array=%s", indices));
    list_add(argv, mode);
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

const char *slurm_submit(const slurm_t *slurm, const char *indices, const GPtrArray *arguments,
                         GError **error)
{
    GPtrArray *argv = sbatch_command(slurm, "--parsable", indices);
    g_ptr_array_extend(argv, (GPtrArray *)arguments, NULL, NULL);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *output = call(argv, &refusal);
    if (output == NULL) {
        fail_refused(refusal, error);
        return NULL;
    }
    /* A site's wrapper may print other lines too. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^(\\d+)$", output, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 2) {
        error_set(error, PLACE_NONE,
                  "sbatch gave '%s', not a job of this cluster; submit from the cluster that is to "
                  "run it",
                  g_strstrip(output));
        return NULL;
    }
    return arena_text(parts[1]);
}

GHashTable *slurm_list(const slurm_t *slurm, GError **error)
{
    static const char *const endings[] = {
        "BOOT_FAIL",     "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
        "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "TIMEOUT",  NULL};
    g_autofree char *output = call(
        names_from((const char *const[]){"squeue", "--all", "--array", "--noheader", "--states=all",
                                         "--format=%i %T %r", arena_printf("--user=%u", getuid()),
                                         arena_printf("--name=%s", slurm->job_name), NULL}),
        error);
    if (output == NULL) {
        return NULL;
    }
    GHashTable *statuses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 3);
        if (g_strv_length(words) == 3) {
            slurm_status_t status = {arena_text(words[1]), arena_text(words[2]),
                                     g_strv_contains(endings, words[1])};
            g_hash_table_insert(statuses, (void *)arena_text(words[0]),
                                g_memdup2(&status, sizeof status));
        }
    }
    return statuses;
}

static gboolean is_active(void *task, void *status, void *unused)
{
    (void)task;
    (void)unused;
    return !((const slurm_status_t *)status)->has_ended;
}

static bool check_none_active(const slurm_t *slurm, GError **error)
{
    g_autoptr(GHashTable) statuses = slurm_list(slurm, error);
    return statuses != NULL &&
           (g_hash_table_find(statuses, is_active, NULL) == NULL ||
            FAIL(error,
                 "Slurm still has tasks for this folder; wait for them, or end them with 'scancel "
                 "--name %s'",
                 slurm->job_name));
}

bool slurm_cancel(const slurm_t *slurm, GError **error)
{
    g_autofree char *output =
        call(names_from((const char *const[]){"scancel", arena_printf("--user=%u", getuid()),
                                              arena_printf("--name=%s", slurm->job_name), NULL}),
             NULL);
    for (int i = 0; output != NULL && i < CANCEL_CHECKS && !check_none_active(slurm, NULL); i++) {
        g_usleep(CANCEL_PAUSE_MICROSECONDS);
    }
    return output != NULL ||
           FAIL(error, "cannot cancel the tasks; try 'scancel --name %s'", slurm->job_name);
}

static guint limit_in(const char *configuration, const char *pattern, guint otherwise)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        pattern, configuration, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 1 ? (guint)MIN(strtoul(parts[1], NULL, 10), otherwise)
                                    : otherwise;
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
    g_autofree char *configuration =
        call(names_from((const char *const[]){"scontrol", "show", "config", NULL}), error);
    if (configuration == NULL) {
        return NULL;
    }
    slurm_t *slurm = ARENA_NEW(slurm_t);
    *slurm = (slurm_t){arena_printf("orrery-%08x", g_str_hash(path_absolute(folder))),
                       (GPtrArray *)options,
                       limit_in(configuration, "max_array_tasks=(\\d+)",
                                limit_in(configuration, "^MaxArraySize *= (\\d+)", LARGEST_ARRAY))};
    if (slurm->array_size == 0) {
        error_set(error, PLACE_NONE,
                  "this Slurm allows no job arrays; submit jobs that use --shard");
        return NULL;
    }
    return check_none_active(slurm, error) && try_submission(slurm, error) ? slurm : NULL;
}
