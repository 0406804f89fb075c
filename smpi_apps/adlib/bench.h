/* What the Adlib programs share: a timed part that all ranks start together, and its metrics. */
#pragma once

#include "../app.h"

#include <adlib.h>

typedef struct bench {
    app_t app;
    long size, iterations;
    double start, flops;
    bool is_solver; /* it has called bench_work() */
    adlib_times_t before;
} bench_t;

bench_t bench_open(int *argc, char ***argv);
void bench_start(bench_t *bench);

/* Charges for the caller's arithmetic, at the `efficiency` setting's share of cpu.speed. */
void bench_work(bench_t *bench, double flops);

/* Ends the timed part. Its time is reported under that name, and like its parts, divided by
 * `calls`. */
void bench_stop(const bench_t *bench, const char *name, long calls);

/* Fails the run unless the error is within the bound. */
void bench_close(const bench_t *bench, double error, double bound);

/* Executes a schedule, which is built first if `*slot` has none. Unless the `schedules` setting is
 * `reused`, it is then freed, which is what a one-call form does. */
#define BENCH_RUN(bench, slot, build)                                                              \
    bench_execute(bench, slot, *(slot) != NULL ? *(slot) : (build))
void bench_execute(const bench_t *bench, adlib_schedule_t **slot, adlib_schedule_t *schedule);

/* Blocks with that many ghost cells on each side. */
adlib_range_t bench_block(long extent, adlib_group_t grid, int dimension, int ghosts);

#define AT(array, ...) ADLIB_AT(double, array, __VA_ARGS__)

static inline double neighbours_of(const adlib_array_t *array, adlib_index_t i, adlib_index_t j)
{
    return AT(*array, adlib_near(i, -1), j) + AT(*array, adlib_near(i, 1), j) +
           AT(*array, i, adlib_near(j, -1)) + AT(*array, i, adlib_near(j, 1));
}

/* sin(waves * pi * index / intervals) for each index: an eigenvector of the second difference. */
double *bench_sines(const bench_t *bench, int waves, long intervals);

/* The greater of the worst so far and the size of a difference; NaN once either is. */
double bench_worse(double worst, double difference);
