/* SHMEM's conformance suite. It uses no MPI, so that it runs on the shmem stack. */
#ifndef ORRERY_TESTS_PROGRAMS_SHMEM_SUITE_H
#define ORRERY_TESTS_PROGRAMS_SHMEM_SUITE_H

#include <orrery.h>
#include <shmemx.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int me, pes, left, right;

void check(bool holds, const char *file, int line, const char *condition);
#define CHECK(condition) check((condition), __FILE__, __LINE__, #condition)
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* The same numbers on every PE, as long as all draw alike. */
long draw(long below);

/* Leaves the network empty, and all clocks equal. */
double start_together(void);

/* Types for the generic calls to choose among, as X(name, type). */
#define COUNTERS(X) X(int, int) X(long, long) X(uint, unsigned) X(ulonglong, unsigned long long)
#define ATOMICS(X) COUNTERS(X) X(float, float) X(double, double)
#define FLAGS(X) X(short, short) X(int, int) X(long, long) X(longlong, long long)
#define TYPES(X) X(char, char) X(uint16, uint16_t) ATOMICS(X) X(longdouble, long double)

void test_access(void);
void test_atomics(void);
void test_collectives(void);
void test_heap(void);
void test_pointers(void);
void test_random(void);
void test_teams(void);
void test_waits(void);

void time_operations(void);
void time_pointers(void);
void test_arrival(void);
void test_spins(void);
void make_mistake(const char *name);

#endif
