#include "tools/orrery/run/pool.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/run/cost.h"
#include "tools/orrery/run/fingerprint.h"
#include "tools/orrery/run/memory.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/progress.h"
#include "tools/orrery/run/record.h"
#include "tools/orrery/run/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.25
#define SAME_TERMINATION_SECONDS 2
#define TAKEN_OVER "another orrery is using '%s'; give each sweep a folder of its own"

typedef struct pool {
    const pool_options_t *options;
    GPtrArray *queue; /* the longest first */
    guint head, tail; /* between which runs are yet to start */
    GPtrArray *children;
    double memory;
    progress_t progress;
    int interruption;
} pool_t;

static bool is_stopping(const pool_t *pool)
{
    GError **error = pool->options->storage_error;
    return pool->interruption != 0 || (error != NULL && *error != NULL);
}

/* A very wide pool does without its safeguards rather than run out of descriptors. */
static bool can_hold_descriptors(const pool_t *pool)
{
    return 4 * (long)pool->children->len < sysconf(_SC_OPEN_MAX);
}

/* When one end of the pipe closes, the kernel signals the owner of the other. That ends whatever
 * the program has started, even if this process is killed. */
static void tie_lifeline(child_t *child)
{
    if (child->mode == CHILD_ATTACHED || pipe2(child->lifeline, O_CLOEXEC) != 0) {
        return;
    }
    for (int i = 0; i < 2; i++) {
        fcntl(child->lifeline[i], F_SETOWN, -child->pid);
        fcntl(child->lifeline[i], F_SETSIG, SIGKILL);
        fcntl(child->lifeline[i], F_SETFL, O_ASYNC);
    }
}

static void close_if_open(int fd)
{
    if (fd >= 0) {
        close(fd);
    }
}

/* Locks may not reach other machines, but only one of them can make a folder. */
static bool make_own_folder(const pool_t *pool, child_t *child)
{
    GError **error = pool->options->storage_error;
    if (!folder_create(path_folder(child->folder), error)) {
        return false;
    }
    if (mkdir(child->folder, 0777) != 0) {
        return errno == EEXIST ? FAIL(error, TAKEN_OVER, child->folder)
                               : FAIL(error, "cannot create the folder '%s': %s", child->folder,
                                      g_strerror(errno));
    }
    if (can_hold_descriptors(pool)) {
        child->folder_fd = open(child->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    return true;
}

static bool has_own_folder(const child_t *child)
{
    struct stat made;
    struct stat found;
    return child->folder_fd < 0 ||
           (fstat(child->folder_fd, &made) == 0 && stat(child->folder, &found) == 0 &&
            made.st_ino == found.st_ino);
}

static bool store(const child_t *child, GError **error)
{
    if (!has_own_folder(child)) {
        return FAIL(error, TAKEN_OVER, child->folder);
    }
    if (!fingerprint_holds(child->run)) {
        return FAIL(error,
                    "the program of run %d, one of its inputs or Orrery itself changed meanwhile",
                    child->run->result->id);
    }
    child->run->listing = record_list_folder(child->folder);
    return record_save(child->run, child->folder, error);
}

static void count_ended(pool_t *pool, const child_t *child)
{
    GError **storage_error = pool->options->storage_error;
    g_autoptr(GError) error = NULL;
    if (storage_error != NULL && !store(child, &error)) {
        outcome_fail(child->run, STATUS_NOT_RUN, 1, error->message);
    } else if (storage_error != NULL) {
        conflicts_check(pool->options->conflicts, child->run, &error);
    }
    if (error != NULL && *storage_error == NULL) {
        *storage_error = g_steal_pointer(&error);
    }
    close_if_open(child->folder_fd);
    close_if_open(child->lifeline[0]);
    close_if_open(child->lifeline[1]);
    cost_learn(child->run);
    pool->progress.ended++;
    pool->progress.failed += !result_is_ok(child->run->result);
}

/* NULL if none may start yet. While the longest run waits for memory, the shortest may start, as
 * long as the longest would still fit beside a pool of such runs. */
static run_t *choose_next(pool_t *pool)
{
    guint width = pool->options->width;
    if (is_stopping(pool) || pool->head == pool->tail || pool->children->len == width) {
        return NULL;
    }
    double room = pool->memory;
    LIST_FOR_EACH (const child_t, child, pool->children) {
        room -= cost_expect(child->run).bytes;
    }
    double longest = cost_expect(pool->queue->pdata[pool->head]).bytes;
    if (pool->children->len == 0 || longest <= room) {
        return pool->queue->pdata[pool->head++];
    }
    double shortest = cost_expect(pool->queue->pdata[pool->tail - 1]).bytes;
    return shortest <= room && longest + shortest * pool->children->len <= pool->memory
               ? pool->queue->pdata[--pool->tail]
               : NULL;
}

static void start_more(pool_t *pool)
{
    const pool_options_t *options = pool->options;
    for (run_t *run = choose_next(pool); run != NULL; run = choose_next(pool)) {
        child_t *child = ARENA_MAKE(child_t, .run = run, .mode = options->mode, .folder_fd = -1,
                                    .lifeline = {-1, -1});
        if (options->folder != NULL) {
            child->folder = store_run_folder(options->folder, run->result);
            if (options->storage_error != NULL && !make_own_folder(pool, child)) {
                return;
            }
        }
        if (!child_start(child)) {
            count_ended(pool, child);
            continue;
        }
        if (can_hold_descriptors(pool)) {
            tie_lifeline(child);
        }
        list_add(pool->children, child);
    }
}

/* A scheduler that ends a job signals each of its processes, and may reach a run before this one.
 * Such a run has not failed. */
static bool is_ended_with_pool(pool_t *pool, const signals_t *signals, int wait_status)
{
    if (!WIFSIGNALED(wait_status) || WTERMSIG(wait_status) != SIGTERM) {
        return false;
    }
    double deadline = child_now() + SAME_TERMINATION_SECONDS;
    while (pool->interruption == 0 && child_now() < deadline) {
        pool->interruption = signals_wait(signals, REDRAW_SECONDS);
    }
    return pool->interruption != 0;
}

static void tend_children(pool_t *pool, const signals_t *signals)
{
    for (guint i = pool->children->len; i-- > 0;) {
        child_t *child = pool->children->pdata[i];
        int wait_status = 0;
        struct rusage usage;
        if (child->stopped_as == NULL && is_stopping(pool)) {
            child_stop(child, STATUS_NOT_RUN);
        } else if (child->stopped_as == NULL && child_now() >= child->deadline) {
            child_stop(child, STATUS_TIMEOUT);
        }
        if (wait4(child->pid, &wait_status, WNOHANG, &usage) == child->pid) {
            child->run->cost =
                (cost_t){child_now() - child->start_time, 1024 * (double)usage.ru_maxrss};
            if (child->stopped_as == NULL && is_ended_with_pool(pool, signals, wait_status)) {
                child->stopped_as = STATUS_NOT_RUN;
            }
            child_collect(child, wait_status);
            count_ended(pool, child);
            g_ptr_array_remove_index(pool->children, i);
        }
    }
}

static void wait_for_news(pool_t *pool, const signals_t *signals)
{
    double seconds = REDRAW_SECONDS;
    LIST_FOR_EACH (const child_t, child, pool->children) {
        if (child->stopped_as == NULL) {
            seconds = CLAMP(child->deadline - child_now(), 0, seconds);
        }
    }
    int number = signals_wait(signals, seconds);
    pool->interruption = number != 0 ? number : pool->interruption;
}

int pool_run(const GPtrArray *runs, const pool_options_t *options)
{
    bool is_attached = options->mode == CHILD_ATTACHED;
    pool_t pool = {.options = options,
                   .queue = cost_sort_longest_first(runs, cost_expect),
                   .tail = runs->len,
                   .children = arena_list(),
                   .memory = options->memory > 0 || runs->len < 2 ? options->memory
                                                                  : memory_available("/"),
                   .progress = progress_start(runs->len)};
    signals_t signals = signals_hold(true);
    for (start_more(&pool); pool.children->len > 0; start_more(&pool)) {
        if (!is_attached) {
            progress_show(&pool.progress);
        }
        wait_for_news(&pool, &signals);
        tend_children(&pool, &signals);
    }
    if (!is_attached) {
        progress_clear(&pool.progress);
    }
    signals_release(&signals);
    return pool.interruption;
}
