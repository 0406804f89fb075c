/* What takes a node's memory bandwidth. */
#ifndef ORRERY_NODE_MEMORY_H
#define ORRERY_NODE_MEMORY_H

#include "config/params/params.h"

void memory_init(const params_t *params);

/* The bytes of node.bandwidth that a rank's message within its node takes. */
size_t memory_load_of(int rank, size_t bytes, bool is_copied_once);

/* The buffers that the running rank is working through, which decide what stays in the cache. */
void memory_set_working_set(size_t bytes);

/* Work of the running rank that is like copying that many bytes. Call the first before the work is
 * charged, and the second after it, which blocks for as long as the memory then needs. */
void memory_start_use(size_t bytes);
void memory_finish_use(void);

#endif
