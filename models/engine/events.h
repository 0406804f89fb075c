/* The global clock and its queue of events. Events fire in order of time, and at equal times in
 * the order they were scheduled. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* For the few functions that every message passes through, and for what they seldom call. */
#define HOT __attribute__((hot, flatten))
#define COLD __attribute__((cold, noinline))

/* Embedded in whatever it concerns, and scheduled at most once at a time. */
typedef struct event {
    void (*fire)(struct event *event);
} event_t;

#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The time of the event being fired, or of the last one. Only this module writes it. */
extern double events_now;

/* `time` must not be in the past. */
void events_schedule(event_t *event, double time);

/* Infinite if nothing is scheduled. */
double events_next_time(void);

/* Fires the earliest event, unless there is none up to `horizon`. */
bool events_fire_next(double horizon);
