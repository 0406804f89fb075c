/* The polling method of COMB (Lawry, Wilson, Maccabe and Brightwell). A window of messages goes to
 * and fro, each in a slot with a tag of its own. Rank 0 tests once after each slice of work, and
 * sends the next message of every slot whose answer has come. Its peer does nothing but answer.
 * Each receive is posted before its message is sent. */
#include "probe.h"

#include <stdlib.h>

enum {
    TAG_READY,
    TAG_FIRST_SLOT
};

typedef struct slot {
    char *incoming, *outgoing;
    long received, sent;
    MPI_Request send;
} slot_t;

typedef struct bench {
    probe_t probe;
    int window;
    long trips;    /* of each slot */
    long expected; /* messages still to come, in all slots */
    slot_t *slots;
    MPI_Request *receives; /* of each slot */
    int *arrived;          /* room for their indices */
} bench_t;

static void post_receive(const bench_t *bench, int index)
{
    if (bench->slots[index].received < bench->trips) {
        MPI_Irecv(bench->slots[index].incoming, bench->probe.bytes, MPI_BYTE, bench->probe.other,
                  TAG_FIRST_SLOT + index, MPI_COMM_WORLD, &bench->receives[index]);
    }
}

static void post_send(const bench_t *bench, int index)
{
    const probe_t *probe = &bench->probe;
    slot_t *slot = &bench->slots[index];
    MPI_Wait(&slot->send, MPI_STATUS_IGNORE); /* it has been answered, so it is as good as done */
    if (slot->sent < bench->trips) {
        payload_fill(slot->outgoing, (size_t)probe->bytes, probe->app.rank,
                     slot->sent++ * bench->window + index);
        MPI_Isend(slot->outgoing, probe->bytes, MPI_BYTE, probe->other, TAG_FIRST_SLOT + index,
                  MPI_COMM_WORLD, &slot->send);
    }
}

static void answer_arrivals(bench_t *bench, int count)
{
    const probe_t *probe = &bench->probe;
    for (int i = 0; i < count; i++) {
        int index = bench->arrived[i];
        slot_t *slot = &bench->slots[index];
        payload_check(&probe->app, slot->incoming, (size_t)probe->bytes, probe->other,
                      slot->received++ * bench->window + index);
        post_receive(bench, index);
        post_send(bench, index);
    }
    bench->expected -= count;
}

static void work_and_poll(bench_t *bench)
{
    const probe_t *probe = &bench->probe;
    double interval = app_number(&probe->app, "interval");
    double flops = interval * probe_cpu_speed(probe);
    double bytes = 2 * (double)bench->expected * probe->bytes;
    probe_signal(probe, TAG_READY);
    probe_await(probe, TAG_READY);
    double start = MPI_Wtime();
    for (int index = 0; index < bench->window; index++) {
        post_receive(bench, index);
        post_send(bench, index);
    }
    long slices = 0;
    for (int count = 0; bench->expected > 0; slices++) {
        orrery_compute(flops, 0);
        MPI_Testsome(bench->window, bench->receives, &count, bench->arrived, MPI_STATUSES_IGNORE);
        answer_arrivals(bench, count);
    }
    double seconds = probe_span(probe, start, MPI_Wtime());
    app_report_rate("bandwidth", bytes, seconds, "B/s");
    app_report_rate("availability", 100 * (double)slices * interval, seconds, "%");
}

static void serve(bench_t *bench)
{
    probe_await(&bench->probe, TAG_READY); /* rank 0 times its CPU undisturbed */
    for (int index = 0; index < bench->window; index++) {
        post_receive(bench, index);
    }
    probe_signal(&bench->probe, TAG_READY);
    for (int count = 0; bench->expected > 0;) {
        MPI_Waitsome(bench->window, bench->receives, &count, bench->arrived, MPI_STATUSES_IGNORE);
        answer_arrivals(bench, count);
    }
    for (int index = 0; index < bench->window; index++) {
        MPI_Wait(&bench->slots[index].send, MPI_STATUS_IGNORE);
    }
}

static void measure(probe_t probe)
{
    const app_t *app = &probe.app;
    bench_t bench = {.probe = probe,
                     .window = (int)app_number(app, "window"),
                     .trips = (long)app_number(app, "iterations")};
    bench.expected = bench.trips * bench.window;
    size_t window = (size_t)bench.window;
    size_t bytes = (size_t)probe.bytes;
    char *buffers = app_allocate(app, 2 * window, bytes);
    bench.slots = app_allocate(app, window, sizeof *bench.slots);
    bench.receives = app_allocate(app, window, sizeof(MPI_Request));
    bench.arrived = app_allocate(app, window, sizeof *bench.arrived);
    for (size_t i = 0; i < window; i++) {
        bench.slots[i].incoming = buffers + 2 * i * bytes;
        bench.slots[i].outgoing = bench.slots[i].incoming + bytes;
        bench.slots[i].send = MPI_REQUEST_NULL;
    }
    if (app->rank == 0) {
        work_and_poll(&bench);
    } else {
        serve(&bench);
    }
    free(bench.arrived);
    free(bench.receives);
    free(bench.slots);
    free(buffers);
}

int main(int argc, char **argv)
{
    probe_t probe = probe_start(&argc, &argv);
    if (probe.other != MPI_PROC_NULL) {
        measure(probe);
    }
    MPI_Finalize();
    return 0;
}
