/* A parallel region that is spread over the nodes, with a process for each thread.
 *
 * The program's first process runs the sequential code and thread 0. It forks the others as each
 * region starts, so they find the same memory at the same addresses, and the same open files. */
#pragma once

#include <stdbool.h>

/* Returns in the first process only, once all the threads' changes have reached it. */
void region_run(int threads, void (*body)(void));

bool region_is_running(void);
void region_barrier(void);

/* For copyprivate: thread 0 gives out a pointer, which the others can follow to its private
 * variables until the next barrier. `frame` is the lowest address in use on its stack. */
void region_give_private(void *pointer, const char *frame);
void *region_take_private(void);
