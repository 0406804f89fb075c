/* Host overhead by the method of Doerfler and Brightwell (Sandia). Rank 0 times a loop:
 *
 *                rank 0                          its peer
 *   send         barrier, Isend, work, Wait      Irecv, barrier, Wait
 *   receive      Irecv, barrier, work, Wait      barrier, Send
 *   work alone   barrier, work                   barrier
 *
 * The work doubles from round to round. While it hides in the transfer the loop takes base_t. Once
 * it outlasts the transfer, what the loop takes beyond the work alone is the overhead. */
#include "probe.h"

#include <stdlib.h>

#define FIRST_FLOPS 2 /* one multiplication and one addition */

/* Untimed loops, in place of Sandia's thousand timed ones. The ranks take a few to fall into step,
 * and the last differs too, since no next barrier's message interrupts its work. */
enum {
    LOOPS_BEFORE = 4,
    LOOPS_AFTER = 1
};

typedef enum loop_kind {
    LOOP_SEND,
    LOOP_RECEIVE,
    LOOP_WORK_ALONE
} loop_kind_t;

typedef struct bench {
    probe_t probe;
    MPI_Comm pair; /* rank 0, then its peer */
    long iterations;
    char *buffer, *blank;
    long rounds;
} bench_t;

static void timed_loop(const bench_t *bench, loop_kind_t kind, char *buffer, double flops)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == LOOP_RECEIVE) {
        MPI_Irecv(buffer, bench->probe.bytes, MPI_BYTE, 1, 0, bench->pair, &request);
    }
    MPI_Barrier(bench->pair);
    if (kind == LOOP_SEND) {
        MPI_Isend(buffer, bench->probe.bytes, MPI_BYTE, 1, 0, bench->pair, &request);
    }
    orrery_compute(flops, 0);
    if (kind != LOOP_WORK_ALONE) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void peer_loop(const bench_t *bench, loop_kind_t kind, char *buffer)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == LOOP_SEND) {
        MPI_Irecv(buffer, bench->probe.bytes, MPI_BYTE, 0, 0, bench->pair, &request);
    }
    MPI_Barrier(bench->pair);
    if (kind == LOOP_SEND) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (kind == LOOP_RECEIVE) {
        MPI_Send(buffer, bench->probe.bytes, MPI_BYTE, 0, 0, bench->pair);
    }
}

static void run_loops(const bench_t *bench, loop_kind_t kind, char *buffer, double flops,
                      long count)
{
    for (long loop = 0; loop < count; loop++) {
        if (bench->probe.app.rank == 0) {
            timed_loop(bench, kind, buffer, flops);
        } else {
            peer_loop(bench, kind, buffer);
        }
    }
}

/* Returns the mean time of a loop, as rank 0 saw it. Only the last message has content, which
 * spares the host the copying of the others. */
static double run_round(bench_t *bench, loop_kind_t kind, double flops)
{
    const app_t *app = &bench->probe.app;
    bool has_messages = kind != LOOP_WORK_ALONE;
    bool sends = (kind == LOOP_SEND) == (app->rank == 0);
    long serial = bench->rounds++;
    if (has_messages && sends) {
        payload_fill(bench->buffer, (size_t)bench->probe.bytes, app->rank, serial);
    }
    run_loops(bench, kind, bench->blank, flops, LOOPS_BEFORE);
    double start = MPI_Wtime();
    run_loops(bench, kind, bench->blank, flops, bench->iterations);
    double seconds = (MPI_Wtime() - start) / (double)bench->iterations;
    run_loops(bench, kind, bench->buffer, flops, LOOPS_AFTER);
    if (has_messages && !sends) {
        payload_check(app, bench->buffer, (size_t)bench->probe.bytes, bench->probe.other, serial);
    }
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, bench->pair);
    return seconds;
}

/* Both ranks get the same times, and so stop at the same round. */
static void measure(bench_t *bench)
{
    const app_t *app = &bench->probe.app;
    loop_kind_t kind = app_chose(app, "side", "send") ? LOOP_SEND : LOOP_RECEIVE;
    double threshold = app_number(app, "threshold");
    double base_threshold = app_number(app, "base_threshold");
    double flops = FIRST_FLOPS;
    double loop = run_round(bench, kind, flops);
    double base = loop;
    int flat_rounds = 0;
    while (loop <= threshold * base) {
        if (loop < base_threshold * base) {
            base += (loop - base) / ++flat_rounds;
        }
        flops *= 2;
        loop = run_round(bench, kind, flops);
    }
    double overhead = loop - run_round(bench, LOOP_WORK_ALONE, flops);
    orrery_metric("overhead", overhead, "s", ORRERY_MAX);
    orrery_metric("base_t", base, "s", ORRERY_MAX);
    if (base > 0) {
        orrery_metric("availability", 100 * (1 - overhead / base), "%", ORRERY_MIN);
    }
}

int main(int argc, char **argv)
{
    bench_t bench = {.probe = probe_start(&argc, &argv), .pair = MPI_COMM_WORLD};
    const app_t *app = &bench.probe.app;
    bool is_idle = bench.probe.other == MPI_PROC_NULL;
    probe_cpu_speed(&bench.probe); /* work that took no time would double for ever */
    if (app->ranks > 2) {
        MPI_Comm_split(MPI_COMM_WORLD, is_idle ? MPI_UNDEFINED : 0, app->rank, &bench.pair);
    }
    if (!is_idle) {
        bench.iterations = (long)app_number(app, "iterations");
        bench.buffer = app_allocate(app, 1, (size_t)bench.probe.bytes);
        bench.blank = orrery_blank((size_t)bench.probe.bytes);
        measure(&bench);
        free(bench.buffer);
    }
    if (app->ranks > 2 && !is_idle) {
        MPI_Comm_free(&bench.pair);
    }
    MPI_Finalize();
    return 0;
}
