/* Latency against the length of the receiver's queue, after Underwood and Brightwell. The ranks'
 * clocks agree, so one message is timed from rank 0's send until its peer has it.
 *
 *   posted                                     unexpected
 *                      post decoys, and          decoys, FILLED  ------>
 *                      the receive among them                    <------  READY
 *            <------   READY                     DATA, SENT      ------>
 *     DATA   ------>   search, match                                      post, search, match
 *
 * The receive of an unexpected message is posted only once SENT shows that the message is there.
 * Posted sooner, its search would run while the message was on its way, and go unseen. */
#include "probe.h"

#include <math.h>
#include <stdlib.h>

enum {
    TAG_DATA,
    TAG_DECOY,
    TAG_FILLED,
    TAG_READY,
    TAG_SENT,
    TAG_CLOCK
};

typedef struct bench {
    probe_t probe;
    int length;
    int ahead; /* of the match, in the posted queue */
    char *buffer;
    MPI_Request *decoys;
} bench_t;

static void send_decoys(const bench_t *bench)
{
    for (int i = 0; i < bench->length; i++) {
        MPI_Isend(NULL, 0, MPI_BYTE, bench->probe.other, TAG_DECOY, MPI_COMM_WORLD,
                  &bench->decoys[i]);
    }
}

static void post_decoys(const bench_t *bench, int first, int end)
{
    for (int i = first; i < end; i++) {
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, TAG_DECOY, MPI_COMM_WORLD, &bench->decoys[i]);
    }
}

static void send_and_report(const bench_t *bench, bool is_unexpected)
{
    const probe_t *probe = &bench->probe;
    MPI_Request request = MPI_REQUEST_NULL;
    payload_fill(bench->buffer, (size_t)probe->bytes, 0, 0);
    if (is_unexpected) {
        send_decoys(bench);
        probe_signal(probe, TAG_FILLED);
    }
    probe_await(probe, TAG_READY);
    double start = MPI_Wtime();
    MPI_Isend(bench->buffer, probe->bytes, MPI_BYTE, probe->other, TAG_DATA, MPI_COMM_WORLD,
              &request);
    if (is_unexpected) {
        probe_signal(probe, TAG_SENT);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double end = 0;
    MPI_Recv(&end, 1, MPI_DOUBLE, probe->other, TAG_CLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    orrery_metric("latency", end - start, "s", ORRERY_MAX);
    if (!is_unexpected) {
        send_decoys(bench);
    }
}

static void receive_posted(const bench_t *bench)
{
    MPI_Request request = MPI_REQUEST_NULL;
    post_decoys(bench, 0, bench->ahead);
    MPI_Irecv(bench->buffer, bench->probe.bytes, MPI_BYTE, 0, TAG_DATA, MPI_COMM_WORLD, &request);
    post_decoys(bench, bench->ahead, bench->length);
    probe_signal(&bench->probe, TAG_READY);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void receive_unexpected(const bench_t *bench)
{
    /* Posted first, so that its own search is over before the timing starts. */
    MPI_Request sent = MPI_REQUEST_NULL;
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, TAG_SENT, MPI_COMM_WORLD, &sent);
    probe_await(&bench->probe, TAG_FILLED);
    probe_signal(&bench->probe, TAG_READY);
    MPI_Wait(&sent, MPI_STATUS_IGNORE);
    MPI_Recv(bench->buffer, bench->probe.bytes, MPI_BYTE, 0, TAG_DATA, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}

static void receive(const bench_t *bench, bool is_unexpected)
{
    if (is_unexpected) {
        receive_unexpected(bench);
    } else {
        receive_posted(bench);
    }
    double end = MPI_Wtime();
    MPI_Send(&end, 1, MPI_DOUBLE, 0, TAG_CLOCK, MPI_COMM_WORLD);
    payload_check(&bench->probe.app, bench->buffer, (size_t)bench->probe.bytes, 0, 0);
    if (is_unexpected) {
        post_decoys(bench, 0, bench->length);
    }
}

static void measure(probe_t probe)
{
    const app_t *app = &probe.app;
    bool is_unexpected = app_chose(app, "queue", "unexpected");
    double fraction = app_number(app, "fraction");
    if (is_unexpected && fraction < 1) {
        app_fail(app, "a new message is always last in the unexpected queue: "
                      "leave fraction at 1, or choose the posted queue");
    }
    bench_t bench = {.probe = probe, .length = (int)app_number(app, "length")};
    bench.ahead = (int)lround(fraction * bench.length);
    bench.buffer = app_allocate(app, 1, (size_t)probe.bytes);
    bench.decoys = app_allocate(app, (size_t)bench.length, sizeof(MPI_Request));
    if (app->rank == 0) {
        send_and_report(&bench, is_unexpected);
    } else {
        receive(&bench, is_unexpected);
    }
    /* One by one, since SimGrid's MPI_Waitall takes quadratic time. */
    for (int i = 0; i < bench.length; i++) {
        MPI_Wait(&bench.decoys[i], MPI_STATUS_IGNORE);
    }
    free(bench.decoys);
    free(bench.buffer);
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
