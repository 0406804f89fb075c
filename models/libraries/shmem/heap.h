/* The symmetric heap, for calls that report a failure instead of ending the run. */
#pragma once

#include <stddef.h>

/* The numbers are those that Fortran's SHPALLOC and its relatives return. */
typedef enum heap_status {
    HEAP_MOVED = 1,
    HEAP_DONE = 0,
    HEAP_BAD_LENGTH = -1,
    HEAP_FULL = -2,
    HEAP_OUTSIDE = -3,
    HEAP_ALREADY_FREE = -4,
    HEAP_WITHIN_BLOCK = -5
} heap_status_t;

/* Like *block = shmem_realloc(*block, bytes). */
heap_status_t heap_try(void **block, size_t bytes);
