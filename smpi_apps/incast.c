/* Every other rank sends to rank 0, which has a receive posted for each. Bandwidth is rank 0's. */
#include "app.h"

#include <stdlib.h>

static void receive_from_all(const app_t *app, int bytes, long rounds)
{
    int senders = app->ranks - 1;
    char *buffers = app_allocate(app, (size_t)senders, (size_t)bytes);
    long *received = app_allocate(app, (size_t)senders, sizeof *received);
    MPI_Request *requests = app_allocate(app, (size_t)senders, sizeof(MPI_Request));
    for (int i = 0; i < senders; i++) {
        MPI_Irecv(buffers + (size_t)i * (size_t)bytes, bytes, MPI_BYTE, i + 1, 0, MPI_COMM_WORLD,
                  &requests[i]);
    }
    for (long left = senders * rounds; left > 0; left--) {
        int i = 0;
        MPI_Waitany(senders, requests, &i, MPI_STATUS_IGNORE);
        char *buffer = buffers + (size_t)i * (size_t)bytes;
        payload_check(app, buffer, (size_t)bytes, i + 1, received[i]);
        if (++received[i] < rounds) {
            MPI_Irecv(buffer, bytes, MPI_BYTE, i + 1, 0, MPI_COMM_WORLD, &requests[i]);
        }
    }
    app_report_rate("bandwidth", (double)senders * (double)rounds * bytes, MPI_Wtime(), "B/s");
    free(requests);
    free(received);
    free(buffers);
}

static void send_to_first(const app_t *app, int bytes, long rounds)
{
    char *buffer = app_allocate(app, 1, (size_t)bytes);
    for (long round = 0; round < rounds; round++) {
        payload_fill(buffer, (size_t)bytes, app->rank, round);
        MPI_Send(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    free(buffer);
}

int main(int argc, char **argv)
{
    app_t app = app_start(&argc, &argv);
    (app.rank == 0 ? receive_from_all : send_to_first)(&app, (int)app_number(&app, "bytes"),
                                                       (long)app_number(&app, "iterations"));
    MPI_Finalize();
    return 0;
}
