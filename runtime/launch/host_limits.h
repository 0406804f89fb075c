/* The operating system's limits on a run of many ranks. */
#pragma once

#include <stddef.h>

/* Fails the run if the ranks' stacks cannot fit, where SimGrid would abort. */
void host_limits_check_stacks(void);

/* For when memory could not be mapped: "; ", the limit that is to blame, and what to do. */
const char *host_limits_advise(void);

/* How much to widen the guard below that rank's stack. */
size_t host_limits_stack_gap(int rank);

/* The address space for each rank's heap, and for the libraries that it opens. Either may be 0. */
size_t host_limits_heap_bytes(void);
size_t host_limits_room_bytes(void);
