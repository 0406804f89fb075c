/* What a piece of computation takes on a core that has its node's memory to itself. */
#pragma once

typedef struct work {
    double core_time;                        /* if every access hit the first cache */
    double cache_time;                       /* further time, spent waiting for the other caches */
    double memory_time;                      /* and for memory, page faults included */
    double shared_cache_bytes, memory_bytes; /* to and from each; the first passes no further */
} work_t;

static inline double work_time(const work_t *work)
{
    return work->core_time + work->cache_time + work->memory_time;
}

static inline void work_add(work_t *sum, const work_t *more, double times)
{
    sum->core_time += times * more->core_time;
    sum->cache_time += times * more->cache_time;
    sum->memory_time += times * more->memory_time;
    sum->shared_cache_bytes += times * more->shared_cache_bytes;
    sum->memory_bytes += times * more->memory_bytes;
}
