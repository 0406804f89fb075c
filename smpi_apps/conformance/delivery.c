/* That bytes arrive whole, and that requests are done neither too soon nor never. */
#include "messages.h"

#include <unistd.h>

enum {
    SPARE = 100,
    BACKLOG = 300
};

static void pass_right(int bytes, bool is_expected)
{
    unsigned char *sent = pattern(bytes, rank);
    MPI_Request send = MPI_REQUEST_NULL;
    inbox_t inbox = {0};
    if (is_expected) {
        inbox = inbox_post(bytes + SPARE, left, 1, WORLD);
        usleep(1000);
    }
    MPI_Isend(sent, bytes, MPI_BYTE, right, 1, WORLD, &send);
    if (!is_expected) {
        settle();
        inbox = inbox_post(bytes + SPARE, left, 1, WORLD);
    }
    inbox_expect(&inbox, bytes, left);
    finish(&send);
    CHECK_THAT(has_pattern(sent, bytes, rank), "the device changed the buffer of a %d-byte send",
               bytes);
}

void test_delivery(void)
{
    for (int i = 0; i < size_count; i++) {
        pass_right(sizes[i], true);
    }
}

void test_unexpected(void)
{
    for (int i = 0; i < size_count; i++) {
        pass_right(sizes[i], false);
    }
}

/* Each sender spoils its buffer as soon as it may, which is before the receive or after it. */
void test_reuse(void)
{
    for (int i = 0; i < 2 * size_count; i++) {
        int bytes = sizes[i / 2];
        int is_done = 0;
        unsigned char *sent = pattern(bytes, rank);
        MPI_Request send = MPI_REQUEST_NULL;
        MPI_Isend(sent, bytes, MPI_BYTE, right, 1, WORLD, &send);
        if (i % 2 == 1) {
            settle();
        }
        MPI_Test(&send, &is_done, MPI_STATUS_IGNORE);
        memset(sent, 1, is_done ? (size_t)bytes : 0);
        inbox_t inbox = inbox_post(bytes, left, 1, WORLD);
        finish(&send);
        memset(sent, 1, (size_t)bytes);
        finish(&inbox.request);
        settle();
        CHECK_THAT(has_pattern(inbox.data, bytes, left),
                   "a %d-byte message arrived with wrong data; a send must not be done while "
                   "the device still needs its buffer",
                   bytes);
    }
}

void test_synchronous(void)
{
    for (int i = 0; i < size_count; i++) {
        int is_done = 0;
        MPI_Request send = MPI_REQUEST_NULL;
        MPI_Issend(pattern(sizes[i], rank), sizes[i], MPI_BYTE, right, 1, WORLD, &send);
        MPI_Probe(left, 1, WORLD, MPI_STATUS_IGNORE);
        settle();
        MPI_Test(&send, &is_done, MPI_STATUS_IGNORE);
        CHECK_THAT(!is_done,
                   "a %d-byte send with is_synchronous was done before its receive was posted",
                   sizes[i]);
        MPI_Barrier(WORLD);
        inbox_t inbox = inbox_post(sizes[i], left, 1, WORLD);
        inbox_expect(&inbox, sizes[i], left);
        finish(&send);
    }
}

void test_truncation(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int i = 0; i < 2 * size_count; i++) {
        int room = sizes[i / 2];
        int bytes = room + (i % 2 == 0 ? 1 : MARGIN);
        int error = MPI_SUCCESS;
        MPI_Request send = send_right(bytes, rank, 1);
        inbox_t inbox = inbox_post(room, left, 1, WORLD);
        MPI_Error_class(MPI_Wait(&inbox.request, MPI_STATUS_IGNORE), &error);
        inbox_check(&inbox, room, left);
        CHECK_THAT(error == MPI_ERR_TRUNCATE,
                   "a %d-byte message met a capacity of %d, but the receive's `bytes` does not "
                   "give the whole size",
                   bytes, room);
        finish(&send);
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* All send to rank 0, which takes the last first. Requests are let go of, as programs may. */
void test_backlog(void)
{
    for (int tag = 0; tag < BACKLOG; tag++) {
        MPI_Request send = MPI_REQUEST_NULL;
        MPI_Isend(pattern(tag, rank + tag), tag, MPI_BYTE, 0, tag, WORLD, &send);
        MPI_Request_free(&send);
    }
    if (rank == 0) {
        usleep(1000);
        for (int i = ranks * BACKLOG - 1; i >= 0; i--) {
            int source = i % ranks;
            int tag = i / ranks;
            inbox_t inbox = inbox_post(tag, source, tag, WORLD);
            inbox_expect(&inbox, tag, source + tag);
        }
    }
}

/* Each rank in turn is late: among all, and then in each half, which may meet at the same time. */
void test_barrier(void)
{
    MPI_Comm comms[] = {WORLD, MPI_COMM_NULL};
    MPI_Comm_split(WORLD, rank < ranks / 2, 0, &comms[1]);
    for (int i = 0; i < 2 * ranks; i++) {
        MPI_Comm comm = comms[i / ranks];
        usleep(rank == i % ranks ? 1000 : 0);
        double came = MPI_Wtime();
        MPI_Barrier(comm);
        double left_at = MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &came, 1, MPI_DOUBLE, MPI_MAX, comm);
        CHECK_THAT(left_at >= came, "rank %d left a barrier before the last rank had come", rank);
    }
    MPI_Comm_free(&comms[1]);
}
