/* How the ranks and threads of a node share its caches, memory and cores while they work. */
#pragma once

#include "models/hardware/core/model/work.h"

#include <stdbool.h>
#include <stddef.h>

/* Shorter work needs no turn on a core that ranks share. */
#define NODE_LEAST_TURN 1e-6

/* Whether a piece is too small to delay others or to be delayed. */
static inline bool node_ignores(const work_t *piece)
{
    return piece->shared_cache_bytes + piece->memory_bytes < 1 &&
           work_time(piece) < NODE_LEAST_TURN;
}

/* What work took beyond its own time. */
typedef struct delays {
    double narrow;  /* the domain has less bandwidth than one core can draw */
    double traffic; /* its bytes waited behind those of other ranks and of the NIC */
    double core;    /* others had its core */
} delays_t;

typedef struct batch {
    const work_t *pieces;
    size_t count;
    work_t sum;  /* of them */
    double pace; /* divides their times */
    bool needs_core;
} batch_t;

/* The running thread does that work, piece after piece, and returns when it has. Events may fire
 * meanwhile. */
delays_t node_work(const batch_t *batch);
