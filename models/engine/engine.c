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
    process_t *processes;
    int ranks;
    int joined;
    int idlers;
    process_t *first_ready, *last_ready;
    bool follows_solver;
    size_t flows; /* under way in the solver */
    rank_array_t arrays[MOST_ARRAYS];
    int array_count;
} engine;

process_t *process_self;

/* With many ranks, a turn's cost is mostly that of waiting for its memory, line after line.
 * Asking for all of it at once overlaps the waits. */
static void fetch_rank(const process_t *process)
{
    fetch_early(process->context, 1);
    fetch_early(process->globals, GLOBAL_BYTES_IN_USE);
    for (int i = 0; i < engine.array_count; i++) {
        fetch_early(engine.arrays[i].start + (size_t)process->rank * engine.arrays[i].item_bytes,
                    1);
    }
    fetch_early(process->context, STACK_BYTES_IN_USE);
}

static void make_ready(process_t *process)
{
    if (engine.ranks > RANKS_THAT_STAY_IN_CACHE) {
        fetch_rank(process);
    }
    process->state = PROCESS_RUNNABLE;
    process->next_ready = NULL;
    *(engine.first_ready != NULL ? &engine.last_ready->next_ready : &engine.first_ready) = process;
    engine.last_ready = process;
}

void engine_wake_idlers(void)
{
    for (int rank = 0; rank < engine.ranks; rank++) {
        if (engine.processes[rank].is_idle) {
            process_wake(&engine.processes[rank]);
        }
    }
}

/* Fires events until one lets a rank go on. If none can yet, SimGrid's solver has the next turn. */
HOT static context_t *choose_context(void)
{
    process_self = NULL;
    engine.hooks->switched(NULL);
    double horizon = engine.follows_solver ? bridge_clock() : INFINITY;
    while (engine.first_ready == NULL && events_fire_next(horizon)) {
    }
    if (engine.first_ready == NULL) {
        return engine.scheduler;
    }
    process_self = engine.first_ready;
    engine.first_ready = process_self->next_ready;
    engine.hooks->switched(process_self);
    return process_self->context;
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
    context_switch(&process_self->context, &engine.scheduler, choose_context);
}

static void on_caught_up(event_t *event)
{
    make_ready(CONTAINER_OF(event, process_t, caught_up));
}

void engine_init(int ranks, const engine_hooks_t *hooks)
{
    engine.hooks = hooks;
    engine.ranks = ranks;
    engine.processes = pool_keep((size_t)ranks * sizeof(process_t));
}

void *engine_rank_array(size_t item_bytes)
{
    void *start = pool_keep((size_t)engine.ranks * item_bytes);
    assert(engine.array_count < MOST_ARRAYS);
    engine.arrays[engine.array_count++] = (rank_array_t){start, item_bytes};
    return start;
}

int engine_ranks(void)
{
    return engine.ranks;
}

process_t *engine_process(int rank)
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

void process_join(void)
{
    int rank = bridge_rank_self();
    process_t *process = &engine.processes[rank];
    *process = (process_t){.rank = rank,
                           .detour_at = INFINITY,
                           .host = bridge_host_self(),
                           .caught_up = {on_caught_up}};
    make_ready(process);
    context_switch(&process->context, &process->context, leave_simgrid);
}

/* The whole OS process exits when the last rank has ended, which spares SimGrid from taking the
 * platform apart. */
void process_end(void)
{
    process_self->state = PROCESS_ENDED;
    yield();
    abort();
}

void process_sync(void)
{
    process_t *self = process_self;
    if (engine.first_ready != NULL || engine.flows > 0 || events_next_time() <= self->clock) {
        events_schedule(&self->caught_up, self->clock);
        yield();
    }
}

void process_block(void)
{
    process_self->state = PROCESS_BLOCKED;
    yield();
}

void process_idle(void)
{
    process_self->is_idle = true;
    engine.idlers++;
    process_block();
    engine.idlers--;
    process_self->is_idle = false;
}

void process_sleep(double seconds)
{
    process_self->clock += seconds;
    process_self->paused += seconds;
    noise_end_wait(process_self);
}

void process_wait_until(process_t *process, double time)
{
    if (time <= process->clock) {
        return;
    }
    if (trace_is_on) {
        trace_span(process->rank, ACTIVITY_WAIT, process->clock, time);
    }
    waits_settle(process, time);
    process->waits.total += time - process->clock;
    process->clock = time;
    if (process->detour_at < time) {
        noise_end_wait(process);
    }
}

void process_wake(process_t *process)
{
    if (process->state == PROCESS_BLOCKED) {
        process_wait_until(process, events_now);
        make_ready(process);
    }
}

void process_await_news(void)
{
    if (!process_self->is_nudged) {
        process_block();
    }
    process_self->is_nudged = false;
}

void process_nudge(process_t *process)
{
    process->is_nudged = true;
    process_wake(process);
}
