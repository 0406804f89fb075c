/* Where the bytes come from when a rank passes over its data, for work that has no addresses:
 * copies, and what a program declares. */
#pragma once

#include "models/hardware/core/model/work.h"

enum {
    CACHES_LEAST_BYTES = 2048 /* a smaller buffer stays in the nearest cache */
};

/* The ranks that are bound to a shared cache divide it equally. Shares cannot follow demand: on
 * the host the other ranks may be far ahead or behind, so equal ranks would get unequal shares. */
double caches_share_of(int rank);

/* Moving that many bytes of data that take up `footprint`. Each level of cache serves as large a
 * part of them as it holds of the footprint. The work takes `core_time`, or longer where a level
 * cannot keep up. */
work_t caches_pass(int rank, double core_time, double bytes, double footprint);
