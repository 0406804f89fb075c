/* For the suite, and for the tests' own programs: a check that ends the run, and says where. */
#pragma once

#include <mpi.h>
#include <orrery.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noreturn)) static inline void check_failed(const char *file, int line,
                                                          const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

#define CHECK(condition)                                                                           \
    ((condition) ? orrery_metric("checks", 1, "", ORRERY_SUM)                                      \
                 : check_failed(__FILE__, __LINE__, #condition))

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
