/* Ranks as processes with clocks of their own, and the loop that takes turns between them.
 *
 * Causality: a rank's clock may run ahead of the global one while it touches nothing shared. What
 * it does to others is an event stamped with its clock. Before it concludes that something has not
 * happened, it calls thread_sync(), or thread_block() to wait for it. */
#ifndef ORRERY_ENGINE_ENGINE_H
#define ORRERY_ENGINE_ENGINE_H

#include "models/engine/bridge.h"
#include "models/engine/containers/pool.h"
#include "models/engine/events.h"
#include "runtime/x86_64/context.h"

#include <glib.h>

typedef enum thread_state {
    THREAD_RUNNABLE, /* running, or certain to run again */
    THREAD_BLOCKED,
    THREAD_ENDED
} thread_state_t;

/* The time for which a rank has been blocked; see waits.h. */
typedef struct waits {
    double total, transfer, contention;
    double settled_at, due;
    int under_way;
} waits_t;

typedef struct thread {
    _Alignas(CACHE_LINE_BYTES) double clock;
    int rank;
    thread_state_t state;
    waits_t waits;    /* up to here is one cache line, and all that other ranks' messages need */
    double detour_at; /* when OS noise next takes its CPU */
    bool is_idle, is_notified;
    struct thread *next_ready;
    context_t *context;  /* where it last stopped */
    const void *globals; /* where its program finds the functions that it calls; may be NULL */
    bridge_host_t *host;
    event_t caught_up;
    double paused; /* by sleeps and detours */
} thread_t;

typedef struct engine_hooks {
    /* Every rank has joined, and none has run. */
    void (*started)(void);
    /* This rank is about to run; NULL when events are about to fire. */
    void (*switched)(const thread_t *thread);
    /* Nothing is left to happen: all ranks have ended, or the rest are deadlocked. */
    void (*stopped)(void);
    /* The run cannot go on. Like stopped(), it does not return. */
    void (*failed)(int exit_status, const char *message);
} engine_hooks_t;

void engine_init(int ranks, const engine_hooks_t *hooks);
int job_size(void);
thread_t *rank_thread(int rank);

/* Cleared state for each rank, of which it needs the first cache line whenever it runs. */
void *job_rank_array(size_t item_bytes);

COLD G_NORETURN void engine_fail(int exit_status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Keeps the global clock in step with SimGrid's, which the flow solver needs. */
void engine_follow_solver(void);

/* Moves bytes with the solver, and fires `done` when they have gone. Only from an event. */
void engine_start_flow(bridge_link_t *const *links, size_t count, size_t bytes, event_t *done);

/* The running rank; NULL while events fire. Only this module writes it. */
extern thread_t *thread_self;

static inline int rank_self(void)
{
    return thread_self->rank;
}

/* The first and last calls of a rank. */
void thread_join(void);
G_NORETURN void thread_end(void);

/* noise.c */
COLD void thread_take_detours(thread_t *thread);

/* The running rank uses its CPU for that long. */
static inline void thread_advance(double seconds)
{
    thread_self->clock += seconds;
    if (thread_self->detour_at < thread_self->clock) {
        thread_take_detours(thread_self);
    }
}

/* It leaves its CPU alone for that long. */
void thread_sleep(double seconds);

/* Moves a blocked rank's clock up to that time, if it is behind. */
void thread_wait_until(thread_t *thread, double time);

/* Returns once everything up to this rank's clock has happened. */
void thread_sync(void);

/* Returns after thread_wake(), with the clock moved up to the time of that call. */
void thread_block(void);

/* Like thread_block(), but also returns when nothing else is left to happen. */
void thread_idle(void);
void engine_wake_idlers(void);

/* Does nothing to a process that is not blocked. */
void thread_wake(thread_t *thread);

/* A wait for whatever comes next, whose caller may have a reason of its own to go on. A nudge ends
 * it, or skips it if it has not yet begun. */
void thread_await_event(void);
void thread_notify(thread_t *thread);

#endif
