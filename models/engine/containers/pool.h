/* Memory for what every message touches. With many ranks, host time goes mostly on waiting for
 * memory, so blocks are whole cache lines on huge pages, and the last one freed is used first. */
#ifndef ORRERY_CONTAINERS_POOL_H
#define ORRERY_CONTAINERS_POOL_H

#include <stddef.h>

enum {
    CACHE_LINE_BYTES = 64
};

/* Not cleared. */
void *pool_take(size_t bytes);

/* `bytes` is what it was taken with. */
void pool_give(void *block, size_t bytes);

/* Cleared, and kept until the run ends. */
void *pool_keep(size_t bytes);

/* Asks the host's CPU for that memory, without waiting for it. GCC drops a function that only calls
 * __builtin_prefetch. */
static inline void fetch_early(const void *start, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES) {
        __asm__ volatile("prefetcht0 %a0" : : "p"((const char *)start + at));
    }
}

#endif
