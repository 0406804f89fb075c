/* The cache lines on which a rank's threads run atomic instructions. Such a line is in one core's
 * cache, and moves from core to core in the order in which they ask for it. */
#pragma once

#include "models/hardware/node/node.h"

/* A message within a node moves its line twice, so one move takes half of its latency. */
static inline double coherence_move_time(const seat_t *from, const seat_t *to)
{
    return from != to ? node_latency_between_cores(from, to) / 2 : 0;
}

/* False if the running thread has long had that line to itself, and need not stop for it. */
bool coherence_needs_order(uintptr_t address);

/* The running thread waits for its turn, and for the line to come. */
void coherence_take(uintptr_t address);
