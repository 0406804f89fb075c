/* For programs that the tests build with the plain compiler, as MPICH's wrappers would. */
#ifndef ORRERY_TESTS_PREBUILT_PART_H
#define ORRERY_TESTS_PREBUILT_PART_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

extern int part_numbers[2];
extern int *part_pointer; /* to the second of those */
extern _Thread_local int part_per_thread;

/* Starts MPI if need be, and returns the rank. */
int part_start(void);
void part_barrier(void);
void part_finish(void);

/* Keeps the number in the library, and returns the one before. */
int part_swap(int number);

/* The sum of the library's variables, as it sees them. */
int part_sum(void);

void part_call_what_is_lacking(void);

#endif
