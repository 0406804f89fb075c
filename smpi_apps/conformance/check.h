/* For the suite, and for the tests' own programs: a check that ends the run, and says where. */
#pragma once

#include <mpi.h>
#include <orrery.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noreturn, format(printf, 3, 4))) static inline void
check_failed(const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

/* The rest is as for printf, and says what is wrong if the condition is false. */
#define CHECK_THAT(condition, ...)                                                                 \
    ((condition) ? orrery_metric("checks", 1, "", ORRERY_SUM)                                      \
                 : check_failed(__FILE__, __LINE__, __VA_ARGS__))

#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
