#include "models/engine/engine.h"

#include "models/engine/noise.h"
#include "models/engine/trace.h"
#include "models/engine/waits.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum {
    STACK_BYTES_IN_USE = 1024, /* by a rank that waits in a typical call */
    GLOBAL_BYTES_IN_USE = 256,
    MOST_ARRAYS = 16,
    RANKS_THAT_STAY_IN_CACHE = 16
};

typedef struct rank_array {
    const char *start;
    size_t item_bytes;
} rank_array_t;

static struct {
    const engine_hooks_t *hooks;
    context_t *scheduler;
    thread_t *processes;
    int ranks;
    int joined;
    int idlers;
    thread_t *first_ready, *last_ready;
    bool follows_solver;
    size_t flows; /* under way in the solver */
    rank_array_t arrays[MOST_ARRAYS];
    int array_count;
} engine;

thread_t *thread_self;

/* With many ranks, a turn's cost is mostly that of waiting for its memory, line after line.
 * Asking for all of it at once overlaps the waits. */
static void fetch_rank(const thread_t *thread)
{
    fetch_early(thread->context, 1);
    fetch_early(thread->globals, GLOBAL_BYTES_IN_USE);
    for (int i = 0; i < engine.array_count; i++) {
        fetch_early(engine.arrays[i].start + (size_t)thread->rank * engine.arrays[i].item_bytes, 1);
    }
    fetch_early(thread->context, STACK_BYTES_IN_USE);
}

static void make_ready(thread_t *thread)
{
    if (engine.ranks > RANKS_THAT_STAY_IN_CACHE) {
        fetch_rank(thread);
    }
    thread->state = THREAD_RUNNABLE;
    thread->next_ready = NULL;
    *(engine.first_ready != NULL ? &engine.last_ready->next_ready : &engine.first_ready) = thread;
    engine.last_ready = thread;
}

void engine_wake_idlers(void)
{
    for (int rank = 0; rank < engine.ranks; rank++) {
        if (engine.processes[rank].is_idle) {
            thread_wake(&engine.processes[rank]);
        }
    }
}

/* Fires events until one lets a rank go on. If none can yet, SimGrid's solver has the next turn. */
HOT static context_t *choose_context(void)
{
    thread_self = NULL;
    engine.hooks->switched(NULL);
    double horizon = engine.follows_solver ? bridge_clock() : INFINITY;
    while (engine.first_ready == NULL && events_fire_next(horizon)) {
    }
    if (engine.first_ready == NULL) {
        return engine.scheduler;
    }
    thread_self = engine.first_ready;
    engine.first_ready = thread_self->next_ready;
    engine.hooks->switched(thread_self);
    return thread_self->context;
}

/* SimGrid's scheduler lends its stack to the events, and the ranks take turns without it. */
static void dispatch(void)
{
    context_switch(&engine.scheduler, &engine.scheduler, choose_context);
    while (events_next_time() == INFINITY && engine.flows == 0 && engine.idlers > 0) {
        engine_wake_idlers();
        context_switch(&engine.scheduler, &engine.scheduler, choose_context);
    }
    if (events_next_time() < INFINITY) {
        bridge_set_alarm(events_next_time(), dispatch);
    } else if (engine.flows == 0) {
        engine.hooks->stopped();
    }
}

static void yield(void)
{
    context_switch(&thread_self->context, &engine.scheduler, choose_context);
}

static void on_caught_up(event_t *event)
{
    make_ready(CONTAINER_OF(event, thread_t, caught_up));
}

void engine_init(int ranks, const engine_hooks_t *hooks)
{
    engine.hooks = hooks;
    engine.ranks = ranks;
    engine.processes = pool_keep((size_t)ranks * sizeof(thread_t));
}

void *job_rank_array(size_t item_bytes)
{
    void *start = pool_keep((size_t)engine.ranks * item_bytes);
    assert(engine.array_count < MOST_ARRAYS);
    engine.arrays[engine.array_count++] = (rank_array_t){start, item_bytes};
    return start;
}

int job_size(void)
{
    return engine.ranks;
}

thread_t *rank_thread(int rank)
{
    return &engine.processes[rank];
}

void engine_fail(int exit_status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    engine.hooks->failed(exit_status, message);
    abort();
}

void engine_follow_solver(void)
{
    engine.follows_solver = true;
}

static void on_flow_done(void *event)
{
    engine.flows--;
    events_schedule(event, bridge_clock());
    bridge_set_alarm(bridge_clock(), dispatch);
}

void engine_start_flow(bridge_link_t *const *links, size_t count, size_t bytes, event_t *done)
{
    engine.flows++;
    bridge_flow_start(links, count, bytes, on_flow_done, done);
}

static void on_joined(void)
{
    if (++engine.joined == engine.ranks) {
        engine.hooks->started();
        dispatch();
    }
}

/* SimGrid never resumes the process, so the rank may write over what this call leaves on its stack.
 */
static context_t *leave_simgrid(void)
{
    bridge_suspend(on_joined);
    abort();
}

void thread_join(void)
{
    int rank = bridge_rank_self();
    thread_t *thread = &engine.processes[rank];
    *thread = (thread_t){.rank = rank,
                         .detour_at = INFINITY,
                         .host = bridge_host_self(),
                         .caught_up = {on_caught_up}};
    make_ready(thread);
    context_switch(&thread->context, &thread->context, leave_simgrid);
}

/* The whole OS process exits when the last rank has ended, which spares SimGrid from taking the
 * platform apart. */
void thread_end(void)
{
    thread_self->state = THREAD_ENDED;
    yield();
    abort();
}

void thread_sync(void)
{
    thread_t *self = thread_self;
    if (engine.first_ready != NULL || engine.flows > 0 || events_next_time() <= self->clock) {
        events_schedule(&self->caught_up, self->clock);
        yield();
    }
}

void thread_block(void)
{
    thread_self->state = THREAD_BLOCKED;
    yield();
}

void thread_idle(void)
{
    thread_self->is_idle = true;
    engine.idlers++;
    thread_block();
    engine.idlers--;
    thread_self->is_idle = false;
}

void thread_sleep(double seconds)
{
    thread_self->clock += seconds;
    thread_self->paused += seconds;
    noise_end_wait(thread_self);
}

void thread_wait_until(thread_t *thread, double time)
{
    if (time <= thread->clock) {
        return;
    }
    if (trace_is_on) {
        trace_span(thread->rank, ACTIVITY_WAIT, thread->clock, time);
    }
    waits_settle(thread, time);
    thread->waits.total += time - thread->clock;
    thread->clock = time;
    if (thread->detour_at < time) {
        noise_end_wait(thread);
    }
}

void thread_wake(thread_t *thread)
{
    if (thread->state == THREAD_BLOCKED) {
        thread_wait_until(thread, events_now);
        make_ready(thread);
    }
}

void thread_await_event(void)
{
    if (!thread_self->is_notified) {
        thread_block();
    }
    thread_self->is_notified = false;
}

void thread_notify(thread_t *thread)
{
    thread->is_notified = true;
    thread_wake(thread);
}
