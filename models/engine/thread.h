/* A thread has a clock and a stack.
 *
 * Causality: its clock may run ahead of the global one while it touches nothing shared. What it
 * does to others is an event stamped with its clock. Before it concludes that something has not
 * happened, it calls thread_sync(), or thread_block() to wait for it. */
#pragma once

#include "models/engine/containers/pool.h"
#include "models/engine/events.h"
#include "runtime/x86_64/context.h"

#include <glib.h>

typedef enum thread_state {
    THREAD_RUNNABLE, /* running, or certain to run again */
    THREAD_BLOCKED,
    THREAD_ENDED
} thread_state_t;

/* The time for which a thread has been blocked; see waits.h. */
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
    context_t *context; /* where it last stopped */
    void *actor;        /* SimGrid's, while that schedules it */
    event_t caught_up;
    double paused; /* by sleeps and detours */
} thread_t;

/* The running thread; NULL while events fire. Only the scheduler writes it. */
extern thread_t *thread_self;

thread_t thread_make(int rank);

/* Gives it a stack, on which it will call `run`. Before Linux 6.13 a guard page takes two of the
 * process's memory maps, and is left out unless `may_take_maps`. A gap widens the guard, and always
 * takes maps. False if memory or maps ran out. */
bool thread_make_stack(thread_t *thread, void (*run)(void), size_t bytes, size_t gap,
                       bool may_take_maps);

/* Lets it run, and its last call. */
void thread_start(thread_t *thread);
G_NORETURN void thread_end(void);

/* noise.c */
COLD void thread_take_detours(thread_t *thread);

/* The running thread uses its CPU for that long. */
static inline void thread_advance(double seconds)
{
    thread_self->clock += seconds;
    if (thread_self->detour_at < thread_self->clock) {
        thread_take_detours(thread_self);
    }
}

/* It leaves its CPU alone for that long. */
void thread_sleep(double seconds);

/* Moves a blocked thread's clock up to that time, if it is behind. */
void thread_wait_until(thread_t *thread, double time);

/* Returns once everything up to this thread's clock has happened. */
void thread_sync(void);

/* Returns after thread_wake(), with the clock moved up to the time of that call. */
void thread_block(void);

/* For work whose end an event decides. It returns after thread_resume(), with the clock at the time
 * of that call. The thread is busy meanwhile, so thread_wake() does nothing to it. */
void thread_suspend(void);
void thread_resume(thread_t *thread);

/* Like thread_block(), but also returns when nothing else is left to happen. */
void thread_idle(void);

/* While this is set, so does every thread_block() of the running thread. */
void thread_set_idle(bool is_idle);

/* Does nothing to a thread that is not blocked. */
void thread_wake(thread_t *thread);

/* Like thread_block(), except that it returns at once if thread_notify() came before it. */
void thread_await_event(void);
void thread_notify(thread_t *thread);
