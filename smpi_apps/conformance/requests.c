/* The test and wait forms, persistence, and errors that return. */
#include "conformance.h"

static void complete_in_every_way(int bytes)
{
    unsigned char *received = allocate(bytes, 1);
    MPI_Request requests[3] = {MPI_REQUEST_NULL};
    MPI_Recv_init(received, bytes, MPI_BYTE, left, 1, WORLD, &requests[1]);
    MPI_Rsend_init(pattern(bytes, rank), bytes, MPI_BYTE, right, 1, WORLD, &requests[2]);
    for (int way = 0; way < 5; way++) {
        int indices[3] = {0};
        int count = 0;
        int flag = 0;
        memset(received, 0, (size_t)bytes);
        MPI_Start(&requests[1]);
        MPI_Barrier(WORLD);
        MPI_Start(&requests[2]);
        for (int done = 0; done < 2; done += count) {
            if (way == 0) {
                MPI_Waitany(3, requests, indices, MPI_STATUS_IGNORE);
                count = 1;
            } else if (way == 1) {
                MPI_Testany(3, requests, indices, &count, MPI_STATUS_IGNORE);
            } else if (way == 2) {
                MPI_Testall(3, requests, &flag, MPI_STATUSES_IGNORE);
                count = 2 * flag;
            } else {
                (way == 3 ? MPI_Waitsome : MPI_Testsome)(3, requests, &count, indices,
                                                         MPI_STATUSES_IGNORE);
            }
        }
        MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
        CHECK_THAT(count == MPI_UNDEFINED, "a persistent request stayed active after it was done");
        CHECK_THAT(has_pattern(received, bytes, left),
                   "a persistent receive of %d bytes got wrong data in its use number %d", bytes,
                   way + 1);
    }
    MPI_Request_free(&requests[1]);
    MPI_Request_free(&requests[2]);
    MPI_Sendrecv_replace(received, bytes, MPI_BYTE, left, 2, right, 2, WORLD, MPI_STATUS_IGNORE);
    CHECK_THAT(has_pattern(received, bytes, rank),
               "MPI_Sendrecv_replace of %d bytes got wrong data", bytes);
}

/* Its later steps start only if the device's progress says that something has happened. */
static void poll_a_collective(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int sum = 0;
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    for (int is_done = 0; !is_done;) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    }
    CHECK_THAT(sum == ranks * (ranks - 1) / 2, "MPI_Iallreduce gave the wrong sum");
}

void test_requests(void)
{
    for (int i = 0; i < size_count; i++) {
        complete_in_every_way(sizes[i]);
    }
    poll_a_collective();
}

static int last_error;

static void note_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    last_error = *code;
}

void test_errors(void)
{
    MPI_Comm lenient = MPI_COMM_NULL;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Status status;
    MPI_Comm_dup(WORLD, &lenient);
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(lenient, handler);
    CHECK(MPI_Send(&rank, 1, MPI_INT, 0, -5, lenient) == MPI_ERR_TAG && last_error == MPI_ERR_TAG);
    CHECK(MPI_Send(&rank, -1, MPI_INT, 0, 0, lenient) == MPI_ERR_COUNT);
    CHECK(MPI_Bsend(&rank, 1, MPI_INT, 0, 0, lenient) == MPI_ERR_BUFFER);
    CHECK(MPI_Bcast(&rank, 1, MPI_INT, ranks, lenient) == MPI_ERR_ROOT);
    CHECK(MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_FLOAT, MPI_BAND, lenient) == MPI_ERR_OP);
    CHECK(MPI_Allreduce(&rank, &rank, 1, MPI_INT, MPI_SUM, lenient) == MPI_ERR_BUFFER);
    CHECK(MPI_Alltoall(sizes, 1, MPI_INT, sizes, 1, MPI_INT, lenient) == MPI_ERR_BUFFER);
    CHECK(MPI_Allgather(&sizes[rank], 1, MPI_INT, sizes, 1, MPI_INT, lenient) == MPI_ERR_BUFFER);
    CHECK(rank != 0 || MPI_Reduce(&rank, &rank, 1, MPI_INT, MPI_SUM, 0, lenient) == MPI_ERR_BUFFER);
    float truth = 2;
    CHECK(MPI_Allreduce(MPI_IN_PLACE, &truth, 1, MPI_FLOAT, MPI_LAND, lenient) == MPI_SUCCESS &&
          truth != 0);
    MPI_Recv(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, lenient, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL);
    MPI_Comm_free(&lenient);
}
