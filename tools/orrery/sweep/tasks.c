#include "tools/orrery/sweep/tasks.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/grid.h"
#include "support/install.h"
#include "support/list.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/progress.h"
#include "tools/orrery/run/record.h"
#include "tools/orrery/run/signals.h"

#include <stdio.h>
#include <string.h>

/* The controller is asked less often as time goes on, since the whole cluster shares it. */
#define LEAST_PAUSE_SECONDS 0.5
#define MOST_PAUSE_SECONDS 30.0
#define PAUSE_SHARE 0.05
#define MOST_SILENCE_SECONDS 600

enum {
    MOST_FRUITLESS_ATTEMPTS = 3
};

typedef struct task {
    guint shard;            /* from 0 */
    GPtrArray *unfinished;  /* of its runs */
    const char *id;         /* Slurm's; NULL unless it is there */
    int fruitless_attempts; /* since it last finished a run */
} task_t;

typedef struct follower {
    sweep_t *sweep;
    slurm_t *slurm;
    guint shards;
    GPtrArray *tasks; /* those that are not over, by shard */
    const char *logs;
    progress_t progress;
    bool has_told_of_hold;
} follower_t;

static GPtrArray *task_arguments(const follower_t *follower, guint first_shard)
{
    const sweep_t *sweep = follower->sweep;
    const study_t *study = sweep->plan->study;
    const char *folder = path_absolute(sweep->folder);
    GPtrArray *arguments =
        NAMES(arena_printf("%u", first_shard + 1), arena_printf("%u", follower->shards),
              path_absolute(follower->logs), install_path("bin/orrery"), "run",
              path_join(folder, MANIFEST_NAME), "-o", folder, arena_printf("-j%u", sweep->width),
              "--task-of", sweep_hash(study));
    if (sweep->memory > 0) {
        list_add(arguments, arena_printf("--memory=%.0f", sweep->memory));
    }
    if (json_is_true(json_object_get(study->sweep, "explain"))) {
        list_add(arguments, "--explain");
    }
    if (json_is_true(json_object_get(study->sweep, "trace"))) {
        list_add(arguments, "--trace");
    }
    return arguments;
}

/* The limit is on an array's indices, so each array counts from its own first shard. */
static bool submit_array(const follower_t *follower, const GPtrArray *tasks, GError **error)
{
    guint first = ((const task_t *)tasks->pdata[0])->shard;
    GPtrArray *indices = arena_list();
    LIST_FOR_EACH (const task_t, task, tasks) {
        list_add(indices, arena_printf("%u", task->shard - first));
    }
    const char *job = slurm_submit(follower->slurm, names_join(indices, ","),
                                   task_arguments(follower, first), error);
    if (job == NULL) {
        return false;
    }
    LIST_FOR_EACH (task_t, task, tasks) {
        task->id = arena_printf("%s_%u", job, task->shard - first);
        task->fruitless_attempts++;
    }
    const char *cluster = follower->slurm->clusters;
    progress_clear(&follower->progress);
    fprintf(stderr, "orrery: submitted Slurm job %s%s, with %s\n", job,
            cluster != NULL ? arena_printf(" on %s", text_printable(cluster)) : "",
            text_count(tasks->len, "task"));
    return true;
}

static bool submit_waiting(const follower_t *follower, GError **error)
{
    g_autoptr(GPtrArray) array = g_ptr_array_new();
    LIST_FOR_EACH (const task_t, task, follower->tasks) {
        if (array->len > 0 &&
            task->shard - ((const task_t *)array->pdata[0])->shard >= follower->slurm->array_size) {
            if (!submit_array(follower, array, error)) {
                return false;
            }
            g_ptr_array_set_size(array, 0);
        }
        if (task->id == NULL) {
            list_add(array, task);
        }
    }
    return array->len == 0 || submit_array(follower, array, error);
}

/* When Slurm ends a task, the signal may reach a run first, which then seems to have failed. */
static bool is_finished(const sweep_t *sweep, const run_t *run)
{
    return result_has_ended(run->result) && !sweep_lacks_explanation(sweep, run) &&
           run->exit_status != EXIT_SIGNAL_BASE + SIGTERM &&
           run->exit_status != EXIT_SIGNAL_BASE + SIGKILL;
}

static void read_results(follower_t *follower, task_t *task)
{
    for (guint i = task->unfinished->len; i-- > 0;) {
        run_t *run = task->unfinished->pdata[i];
        const run_t *record = record_load(store_run_folder(follower->sweep->folder, run->result));
        if (record_matches(record, run)) {
            record_apply(record, run);
        }
        if (is_finished(follower->sweep, run)) {
            g_ptr_array_remove_index_fast(task->unfinished, i);
            task->fruitless_attempts = 0;
            follower->progress.ended++;
            follower->progress.failed += !result_is_ok(run->result);
        }
    }
}

static const char *remedy_for(const follower_t *follower, const task_t *task,
                              const slurm_status_t *status)
{
    const char *log = path_join(follower->logs, arena_printf("%u.log", task->shard + 1));
    if (strcmp(status->cause, "TIMEOUT") == 0) {
        return "raise --time";
    }
    if (strcmp(status->cause, "OUT_OF_MEMORY") == 0) {
        return "raise --memory";
    }
    if (status->phase == SLURM_STUCK) {
        return "Slurm would not start it, so check what the job asks for";
    }
    if (g_file_test(log, G_FILE_TEST_EXISTS)) {
        return arena_printf("see %s", log);
    }
    return "the nodes must see Orrery and this folder at the same paths";
}

/* Returns whether it is to be submitted again. */
static bool judge_lost(const follower_t *follower, const task_t *task, const slurm_status_t *status)
{
    bool goes_on = task->fruitless_attempts < MOST_FRUITLESS_ATTEMPTS;
    const char *state = text_printable(status->cause);
    const char *remedy = remedy_for(follower, task, status);
    progress_clear(&follower->progress);
    fprintf(stderr, "orrery: task %s %s (%s); %s\n", task->id,
            status->phase == SLURM_STUCK ? "would never start, and is cancelled" : "ended too soon",
            state, goes_on ? "submitting it again" : "giving up on it");
    LIST_FOR_EACH (const run_t, run, task->unfinished) {
        if (!goes_on && !result_has_ended(run->result)) {
            run->result->message = arena_printf("its Slurm task was lost %d times, last as %s; %s",
                                                MOST_FRUITLESS_ATTEMPTS, state, remedy);
        }
    }
    return goes_on;
}

static void tell_of_hold(follower_t *follower, const task_t *task, const slurm_status_t *status)
{
    if (!follower->has_told_of_hold) {
        follower->has_told_of_hold = true;
        progress_clear(&follower->progress);
        fprintf(stderr, "orrery: task %s is held (%s); waiting for '%s release jobname=%s'\n",
                task->id, text_printable(status->cause),
                slurm_spell_command(follower->slurm, "scontrol"), follower->slurm->job_name);
    }
}

/* Results are read after the statuses, so that a task that has ended has written all it will. */
static bool update_tasks(follower_t *follower, GHashTable *statuses, GError **error)
{
    static const slurm_status_t gone = {SLURM_ENDED, "gone"};
    guint running = 0;
    const char *obstacle = NULL;
    for (guint i = follower->tasks->len; i-- > 0;) {
        task_t *task = follower->tasks->pdata[i];
        const slurm_status_t *status = g_hash_table_lookup(statuses, task->id);
        status = status != NULL ? status : &gone;
        if (status->phase == SLURM_HELD) {
            tell_of_hold(follower, task, status);
        }
        if (status->phase == SLURM_WAITING || status->phase == SLURM_HELD) {
            obstacle = strcmp(status->cause, "None") != 0 ? status->cause : obstacle;
            continue;
        }
        if (status->phase == SLURM_STUCK && !slurm_cancel_task(follower->slurm, task->id, error)) {
            return false;
        }
        read_results(follower, task);
        if (status->phase == SLURM_RUNNING) {
            running++;
        } else if (task->unfinished->len > 0 && judge_lost(follower, task, status)) {
            task->id = NULL;
        } else {
            g_ptr_array_remove_index(follower->tasks, i);
        }
    }
    follower->progress.remark = arena_printf(
        "%u running%s", running,
        obstacle != NULL ? arena_printf(", others waiting (%s)", text_printable(obstacle)) : "");
    return true;
}

static bool follow(follower_t *follower, const signals_t *signals, GError **error)
{
    double last_answer = child_now();
    while (follower->tasks->len > 0) {
        if (!submit_waiting(follower, error)) {
            return false;
        }
        progress_show(&follower->progress);
        double pause = PAUSE_SHARE * (child_now() - follower->progress.start_time);
        follower->sweep->interruption =
            signals_wait(signals, CLAMP(pause, LEAST_PAUSE_SECONDS, MOST_PAUSE_SECONDS));
        if (follower->sweep->interruption != 0) {
            return true;
        }
        g_autoptr(GError) silence = NULL;
        g_autoptr(GHashTable) statuses = slurm_list(follower->slurm, &silence);
        if (statuses != NULL) {
            last_answer = child_now();
            if (!update_tasks(follower, statuses, error)) {
                return false;
            }
        } else if (child_now() - last_answer > MOST_SILENCE_SECONDS) {
            return FAIL(error, "%s", silence->message);
        } else {
            follower->progress.remark = "Slurm does not answer";
        }
    }
    return true;
}

static void add_task(follower_t *follower, guint shard, const GPtrArray *runs)
{
    task_t *task = ARENA_MAKE(task_t, .shard = shard, .unfinished = arena_list());
    LIST_FOR_EACH (const run_t, run, runs) {
        if (!is_finished(follower->sweep, run)) {
            list_add(task->unfinished, run);
        }
    }
    if (task->unfinished->len > 0) {
        list_add(follower->tasks, task);
        follower->progress.total += task->unfinished->len;
    }
}

bool tasks_run(sweep_t *sweep, const slurm_t *slurm, const GPtrArray *shards, GError **error)
{
    slurm_t chosen = *slurm;
    follower_t follower = {.sweep = sweep,
                           .slurm = &chosen,
                           .shards = shards->len,
                           .tasks = arena_list(),
                           .logs = path_join(sweep->folder, TASK_LOGS_NAME),
                           .progress = progress_start(0)};
    for (guint shard = 0; shard < shards->len; shard++) {
        add_task(&follower, shard, shards->pdata[shard]);
    }
    signals_t signals = signals_hold(false);
    bool is_done = folder_create(follower.logs, error) && follow(&follower, &signals, error);
    progress_clear(&follower.progress);
    if (follower.tasks->len > 0) {
        g_autoptr(GError) problem = NULL;
        if (!slurm_cancel(follower.slurm, &problem)) {
            fprintf(stderr, "orrery: %s\n", problem->message);
        }
    }
    LIST_FOR_EACH (task_t, task, follower.tasks) {
        read_results(&follower, task);
    }
    /* Ctrl-C also ends an sbatch that is under way, which is then no refusal. */
    int late = signals_wait(&signals, 0);
    if (late != 0) {
        sweep->interruption = late;
        g_clear_error(error);
    }
    signals_release(&signals);
    return is_done || late != 0;
}
