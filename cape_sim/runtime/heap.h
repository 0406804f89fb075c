/* The program's heap, which is shared memory.
 *
 * Its books are not: they lie in memory that all the processes really share, so they are in no
 * checkpoint, and a block that one node allocates is never given to another. A block that a thread
 * frees is reused only by that thread until the region ends, since others may not have caught up
 * with what was written there. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define HEAP_BYTES ((size_t)12 << 30)

char *heap_start(void);
size_t heap_used_bytes(void);
bool heap_contains(const void *address);

/* `alignment` is 0 or a power of two. NULL if there is no room. */
void *heap_allocate(size_t bytes, size_t alignment, bool is_zeroed);
void heap_free(void *block);
size_t heap_block_bytes(const void *block);

/* What the threads of the region have freed becomes anyone's. */
void heap_end_region(int threads);
