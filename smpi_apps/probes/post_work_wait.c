/* Independent progress: how much of a message's wait is left after work outside MPI.
 *
 *   rank 0      agree on an instant, idle until it, Isend, work, Wait
 *   its peer    Irecv, agree on an instant, idle until it,  work, Wait
 *
 * A barrier would not do for the start: the rank that left it last could find the message there,
 * and answer it before its work. The whole is done twice, first with no work. */
#include "probe.h"

#include <math.h>
#include <stdlib.h>

enum {
    TAG_DATA,
    TAG_CLOCK,
    EXCHANGES_OF_MARGIN = 4
};

typedef struct bench {
    probe_t probe;
    double speed;
    char *buffer;
    long trials;
} bench_t;

typedef struct phases {
    double post, wait, elapsed;
} phases_t;

static double larger_of_both(const probe_t *probe, double own)
{
    double others = 0;
    MPI_Sendrecv(&own, 1, MPI_DOUBLE, probe->other, TAG_CLOCK, &others, 1, MPI_DOUBLE, probe->other,
                 TAG_CLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return fmax(own, others);
}

/* Both ranks return at one instant, having left MPI before it. The first exchange shows how long
 * the second will take. */
static void start_together(const bench_t *bench)
{
    double before = larger_of_both(&bench->probe, MPI_Wtime());
    double after = larger_of_both(&bench->probe, MPI_Wtime());
    double instant = after + EXCHANGES_OF_MARGIN * (after - before);
    orrery_compute(fmax(instant - MPI_Wtime(), 0) * bench->speed, 0);
}

static void work(double flops, long tests, MPI_Request *request)
{
    double slice = flops / (double)(tests + 1);
    int is_done = 0;
    long tested = 0;
    for (; tested < tests && !is_done; tested++) {
        orrery_compute(slice, 0);
        MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
    }
    orrery_compute(slice * (double)(tests + 1 - tested), 0);
}

static phases_t run_trial(bench_t *bench, double seconds, long tests)
{
    const probe_t *probe = &bench->probe;
    bool sends = probe->app.rank == 0;
    long serial = bench->trials++;
    MPI_Request request = MPI_REQUEST_NULL;
    if (sends) {
        payload_fill(bench->buffer, (size_t)probe->bytes, 0, serial);
        start_together(bench);
    }
    double posting = MPI_Wtime();
    if (sends) {
        MPI_Isend(bench->buffer, probe->bytes, MPI_BYTE, probe->other, TAG_DATA, MPI_COMM_WORLD,
                  &request);
    } else {
        MPI_Irecv(bench->buffer, probe->bytes, MPI_BYTE, 0, TAG_DATA, MPI_COMM_WORLD, &request);
    }
    double post = probe_span(probe, posting, MPI_Wtime());
    if (!sends) {
        start_together(bench);
    }
    double working = MPI_Wtime();
    work(seconds * bench->speed, tests, &request);
    double waiting = MPI_Wtime();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double end = MPI_Wtime();
    if (!sends) {
        payload_check(&probe->app, bench->buffer, (size_t)probe->bytes, 0, serial);
    }
    return (phases_t){.post = post,
                      .wait = probe_span(probe, waiting, end),
                      .elapsed = post + probe_span(probe, working, end)};
}

static void measure(bench_t *bench)
{
    const probe_t *probe = &bench->probe;
    const app_t *app = &probe->app;
    bool works = !app_chose(app, "side", app->rank == 0 ? "receive" : "send");
    phases_t bare = run_trial(bench, 0, 0);
    double bare_wait = larger_of_both(probe, works ? bare.wait : 0);
    if (!works) {
        run_trial(bench, 0, 0);
        return;
    }
    phases_t phases = run_trial(bench, app_number(app, "work"), (long)app_number(app, "tests"));
    orrery_metric("post", phases.post, "s", ORRERY_MAX);
    orrery_metric("wait", phases.wait, "s", ORRERY_MAX);
    orrery_metric("wait_left", bare_wait > 0 ? 100 * phases.wait / bare_wait : 0, "%", ORRERY_MAX);
    orrery_metric("elapsed", phases.elapsed, "s", ORRERY_MAX);
}

int main(int argc, char **argv)
{
    bench_t bench = {.probe = probe_start(&argc, &argv)};
    if (bench.probe.other != MPI_PROC_NULL) {
        bench.speed = probe_cpu_speed(&bench.probe);
        bench.buffer = app_allocate(&bench.probe.app, 1, (size_t)bench.probe.bytes);
        measure(&bench);
        free(bench.buffer);
    }
    MPI_Finalize();
    return 0;
}
