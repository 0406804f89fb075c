/* The cache lines on which a rank's threads run atomic instructions. Such a line is in one core's
 * cache, and moves from core to core in the order in which they ask for it.
 *
 * A thread may take a spin lock and release it within one turn, in which no other runs. So the byte
 * of its last atomic instruction is watched, and a plain store to it keeps the others out until
 * then. */
#pragma once

#include "models/hardware/node/node.h"
#include "runtime/translator/meter.h"

/* A thread's part. It starts zeroed. */
typedef struct held_line {
    uintptr_t number;
    double until;
    const volatile uint8_t *byte; /* NULL if it is not watched */
    uint64_t unmappings;          /* that may have happened when the watch began */
    uint8_t value;
    bool has_value;
} held_line_t;

/* A message within a node moves its line twice, so one move takes half of its latency. */
static inline double coherence_move_time(const seat_t *from, const seat_t *to)
{
    return from != to ? node_latency_between_cores(from, to) / 2 : 0;
}

/* False if the running thread has long had that line to itself, and need not stop for it. */
bool coherence_needs_order(uintptr_t address);

/* The running thread waits for its turn, and for the line to come. */
void coherence_take(uintptr_t address);

/* The first call in a turn only reads the watched byte. */
bool coherence_has_released(void);

/* For the end of a turn whose work will take so long. */
void coherence_note_code(double seconds);

/* A thread that has paused is waiting for a lock, and not holding it. */
void coherence_plan(meter_plan_t *plan, bool has_paused);
