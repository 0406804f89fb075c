/* parallel, barrier and single, and the routines that ask about teams. */
#include "cape_sim/runtime/team.h"

#include "cape_sim/checkpoint/reduction.h"
#include "cape_sim/include/cape_prelude.h"
#include "cape_sim/runtime/calls.h"
#include "cape_sim/runtime/gomp.h"
#include "cape_sim/runtime/region.h"
#include "cape_sim/runtime/shares.h"
#include "cape_sim/runtime/tracker.h"
#include "runtime/libc/common/clocks.h"

static team_t program_team = {.size = 1};
team_t *team = &program_team;

/* Not on the stack, which is shared. */
static struct {
    team_t team;
    void (*function)(void *);
    void *data;
} spread;

static int most_active_levels = 1;

static void run_spread_body(void)
{
    spread.team.thread = calls_thread();
    spread.function(spread.data);
}

void team_run(void (*function)(void *), void *data, unsigned threads, const loop_t *loop)
{
    team_t inner = {.outer = team,
                    .level = team->level + 1,
                    .size = 1,
                    .next_size = team->next_size,
                    .schedule = team->schedule,
                    .loop = loop != NULL ? *loop : (loop_t){0}};
    /* A machine with room for one thread still pays for its checkpoints, unless a clause says that
     * the region is sequential. */
    bool is_usual = threads == 0 && omp_get_max_threads() == omp_get_num_procs();
    threads = threads > 0 ? threads : (unsigned)omp_get_max_threads();
    if (monitor_link == NULL || region_is_running() || most_active_levels == 0 ||
        (threads == 1 && !is_usual)) {
        team = &inner;
        function(data);
    } else if (threads > LINK_MOST_THREADS) {
        runtime_fail("it asked for a team of %u threads; CAPE can run %d", threads,
                     LINK_MOST_THREADS);
    } else {
        inner.size = (int)threads;
        spread = (__typeof__(spread)){inner, function, data};
        team = &spread.team;
        region_run(inner.size, run_spread_body);
    }
    team = inner.outer;
}

void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags)
{
    (void)flags;
    team_run(function, data, threads, NULL);
}

void GOMP_barrier(void)
{
    if (team == &spread.team) {
        region_barrier();
    }
}

bool GOMP_single_start(void)
{
    return team->thread == 0;
}

void *GOMP_single_copy_start(void)
{
    return team->thread == 0 ? NULL : region_take_private();
}

void GOMP_single_copy_end(void *data)
{
    if (team->size > 1) {
        region_give_private(data, __builtin_frame_address(0));
    }
}

/* GCC also combines the lanes of a simd loop this way, into a private variable. */
void cape_reduce(volatile void *variable, const volatile void *share, int type, int operation)
{
    if (team == &spread.team && tracker_covers(variable)) {
        shares_add(variable, (const void *)share, type, operation);
    } else {
        reduction_t own = reduction_new(0, (const void *)share, type, operation);
        reduction_fold(&own, (void *)variable);
    }
}

int omp_get_thread_num(void)
{
    return team->thread;
}

int omp_get_num_threads(void)
{
    return team->size;
}

void omp_set_num_threads(int threads)
{
    team->next_size = threads > 0 ? threads : 1;
}

int omp_get_num_procs(void)
{
    return monitor_link != NULL ? monitor_link->usual_threads : 1;
}

int omp_get_max_threads(void)
{
    return team->next_size > 0 ? team->next_size : omp_get_num_procs();
}

int omp_get_level(void)
{
    return team->level;
}

int omp_in_parallel(void)
{
    return region_is_running() && spread.team.size > 1;
}

int omp_get_active_level(void)
{
    return omp_in_parallel();
}

static const team_t *team_at(int level)
{
    const team_t *found = team;
    while (found != NULL && found->level != level) {
        found = found->outer;
    }
    return found;
}

int omp_get_ancestor_thread_num(int level)
{
    return team_at(level) != NULL ? team_at(level)->thread : -1;
}

int omp_get_team_size(int level)
{
    return team_at(level) != NULL ? team_at(level)->size : -1;
}

void omp_set_max_active_levels(int levels)
{
    most_active_levels = levels > 0;
}

int omp_get_max_active_levels(void)
{
    return most_active_levels;
}

/* OpenMP lets a runtime ignore both. */
void omp_set_dynamic(int is_dynamic)
{
    (void)is_dynamic;
}

void omp_set_nested(int is_nested)
{
    (void)is_nested;
}

#define CONSTANT(type, name, value)                                                                \
    type name(void)                                                                                \
    {                                                                                              \
        return value;                                                                              \
    }
CONSTANT(int, omp_get_thread_limit, LINK_MOST_THREADS)
CONSTANT(int, omp_get_dynamic, false)
CONSTANT(int, omp_get_nested, false)
CONSTANT(int, omp_get_supported_active_levels, 1)
CONSTANT(int, omp_in_final, false)
CONSTANT(int, omp_get_cancellation, false)
CONSTANT(omp_proc_bind_t, omp_get_proc_bind, omp_proc_bind_false)
CONSTANT(int, omp_get_num_places, 0)
CONSTANT(int, omp_get_num_devices, 0)
CONSTANT(int, omp_is_initial_device, true)
CONSTANT(double, omp_get_wtick, 1e-9)

double omp_get_wtime(void)
{
    return clocks_read(CLOCK_MONOTONIC);
}
