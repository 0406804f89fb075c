/* What the probes share. Each runs between rank 0 and its peer, while the other ranks stay idle.
 * docs/overlap-benchmarks.md gives the methods. */
#pragma once

#include "../app.h"

typedef struct probe {
    app_t app;
    int other; /* the rank at the other end; MPI_PROC_NULL for an idle rank */
    int bytes;
    double clock_cost; /* SimGrid's MPI charges for MPI_Wtime */
} probe_t;

probe_t probe_start(int *argc, char ***argv);

/* The time between two readings of the clock, less what a reading costs. */
double probe_span(const probe_t *probe, double start, double end);

/* The calling rank's flops a second, found by timing some work. Call it before any message is under
 * way, since handling one may take the CPU from the work. */
double probe_cpu_speed(const probe_t *probe);

/* Empty messages to and from the other end. */
void probe_signal(const probe_t *probe, int tag);
void probe_await(const probe_t *probe, int tag);
