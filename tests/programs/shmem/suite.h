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

void test_access(void);
void test_atomics(void);
void test_collectives(void);
void test_heap(void);
void test_random(void);

void time_operations(void);
void test_arrival(void);
void test_spins(void);
void make_mistake(const char *name);

#endif
