/* The teams that the calling thread is in. At most one is spread over the nodes; any other has only
 * this thread. */
#pragma once

#include "cape_sim/include/omp.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct schedule {
    omp_sched_t kind;
    uint64_t chunk; /* 0 for a static schedule without one */
} schedule_t;

/* A loop, or sections. Iterations are counted from 0, and its variable wraps round. */
typedef struct loop {
    uint64_t start, end, step, iterations;
    schedule_t schedule;
    bool is_ordered;

    uint64_t serial; /* within the region; 0 until it has a chunk */
    uint64_t chunks_taken;
    uint64_t first, last; /* of the chunk in hand, which ends before `last` */
    bool has_turn;        /* for its ordered blocks */
} loop_t;

typedef struct team {
    struct team *outer;
    int level, thread, size;
    int next_size;       /* from omp_set_num_threads; 0 for the usual one */
    schedule_t schedule; /* for schedule(runtime); no kind until it has been looked up */
    loop_t loop;
    uint64_t loops;
} team_t;

/* The innermost. */
extern team_t *team;

/* Runs a parallel region, in which each thread starts with that loop, if any. */
void team_run(void (*function)(void *), void *data, unsigned threads, const loop_t *loop);
