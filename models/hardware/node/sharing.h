/* How the ranks of a node share its caches, memory and cores while they compute. */
#pragma once

#include "models/hardware/core/model/work.h"

#include <stddef.h>

/* The running rank does that work, piece after piece, and returns when it has. That may take longer
 * than the pieces' own times, if others use its memory or its core. */
void node_compute(const work_t *pieces, size_t count);

/* The bytes of the shared cache that the running rank can keep, now that it would use `wanted`. It
 * is called in the middle of the program's code, so it must not block, allocate or fail. */
double node_cache_share(double wanted);
