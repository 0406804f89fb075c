/* The calls that GCC turns OpenMP's constructs into. Those of loops are in loops.c. */
#pragma once

#include <stdbool.h>

#pragma GCC visibility push(default)

/* `threads` is 0 without a num_threads clause. */
void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_barrier(void);

bool GOMP_single_start(void);
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *data);

/* Sections are numbered from 1, and 0 means that none is left. */
void GOMP_parallel_sections(void (*function)(void *), void *data, unsigned threads, unsigned count,
                            unsigned flags);
unsigned GOMP_sections_start(unsigned count);
unsigned GOMP_sections_next(void);
void GOMP_sections_end(void);
void GOMP_sections_end_nowait(void);

void GOMP_loop_end(void);
void GOMP_loop_end_nowait(void);
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);

void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void **name);
void GOMP_critical_name_end(void **name);

/* Around the end of a reduction, and around an atomic update of a type that is over 8 bytes. */
void GOMP_atomic_start(void);
void GOMP_atomic_end(void);

#pragma GCC visibility pop
