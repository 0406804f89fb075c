/* Memory for what every message touches. With many ranks, host time goes mostly on waiting for
 * memory, so blocks are whole cache lines on huge pages, and the last one freed is used first. */
#pragma once

#include "runtime/x86_64/host.h"

/* Not cleared. */
void *pool_take(size_t bytes);

/* `bytes` is what it was taken with. */
void pool_give(void *block, size_t bytes);

/* Cleared, and kept until the run ends. */
void *pool_keep(size_t bytes);
