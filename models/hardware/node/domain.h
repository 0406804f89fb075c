/* A memory domain, with the shared caches and cores below it, and the loads that draw on them. */
#pragma once

#include "models/hardware/core/model/work.h"
#include "models/hardware/node/node.h"

/* Work under way: a thread's computation, a copy, or a NIC's DMA. */
typedef struct load {
    /* The owner fills in these, and keeps the pieces until `done` is called. */
    const work_t *piece, *end;
    double pace; /* divides the pieces' times */
    int rank;
    seat_t *seat; /* one of that rank's */
    bool needs_core;
    void (*done)(struct load *load); /* from an event, in which it must not start another load */

    double core_wait; /* so far, while other ranks had its core */

    double duration, ends_at; /* of the piece, at the present rates */
    double time;              /* that it needs of its core, with its waits for bytes */
    double bytes, queued;     /* at the cache or memory that is being worked out */
    int turns;                /* loads that share its core */
} load_t;

/* The bytes of a piece that pass through something of limited bandwidth. */
static inline double domain_limited_bytes(const work_t *piece)
{
    double bytes = 0;
    if (piece->memory_bytes > 0) {
        param_mark(PARAM_CPU_MEMORY_BANDWIDTH); /* a factor on it scales the next */
        bytes += node_param(PARAM_MEMORY_BANDWIDTH) < G_MAXDOUBLE ? piece->memory_bytes : 0;
    }
    if (piece->shared_cache_bytes > 0 && node_param(PARAM_NODE_CACHE_BANDWIDTH) < G_MAXDOUBLE) {
        bytes += piece->shared_cache_bytes;
    }
    return bytes;
}

/* What a piece takes with nothing else in its domain, which may be narrower than its core. */
double domain_time_alone(const work_t *piece, double pace);

/* From an event. The load has at least one piece. */
void domain_start(load_t *load);

/* From an event: a NIC moves that many of the rank's bytes, in that time. It delays others, and is
 * not itself delayed. */
void domain_add_dma(int rank, double bytes, double seconds);

/* The time for which the domain of the rank's first core has moved bytes to and from memory. */
double domain_busy_time(int rank);
void domain_count_bytes(int rank, const seat_t *seat, double bytes);
