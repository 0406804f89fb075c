/* Where the bytes come from when a rank passes over its data, for work that has no addresses:
 * copies, and what a program declares. */
#pragma once

#include "models/hardware/core/model/work.h"

enum {
    CACHES_LEAST_BYTES = 2048 /* a smaller buffer stays in the nearest cache */
};

/* For one of the rank's threads. The cores that ranks are bound to have equal shares of their
 * cache, and the threads that are awake divide their rank's. Shares cannot follow demand: on the
 * host the other ranks may be far ahead or behind, so equal ranks would get unequal shares. */
double caches_share_of(int rank);

/* Moving that many bytes of data that take up `footprint`. Each level of cache serves as large a
 * part of them as it holds of the footprint. The work takes `core_time`, or longer where a level
 * cannot keep up. */
work_t caches_pass(int rank, double core_time, double bytes, double footprint);
