/* A request is either cancelled or carried out, and never both. */
#include "messages.h"

#include <unistd.h>

enum {
    RACES = 4
};

static bool cancel(MPI_Request *request, MPI_Status *status)
{
    int is_cancelled = 0;
    MPI_Cancel(request);
    MPI_Wait(request, status);
    MPI_Test_cancelled(status, &is_cancelled);
    return is_cancelled;
}

void test_cancel_receive(void)
{
    for (int i = 0; i < size_count; i++) {
        inbox_t cancelled = inbox_post(sizes[i], left, 1, WORLD);
        CHECK_THAT(cancel(&cancelled.request, &cancelled.status),
                   "a receive that nothing had matched was done without is_cancelled");
        MPI_Barrier(WORLD);
        MPI_Request send = send_right(sizes[i], rank, 1);
        MPI_Probe(left, 1, WORLD, MPI_STATUS_IGNORE);
        inbox_t matched = inbox_post(sizes[i], left, 1, WORLD);
        CHECK_THAT(!cancel(&matched.request, &matched.status),
                   "a receive was cancelled after it had matched a %d-byte message", sizes[i]);
        inbox_expect(&matched, sizes[i], left);
        inbox_check(&cancelled, 0, 0);
        finish(&send);
    }
}

/* The send has neighbours with the same envelope, which must stay. */
static void cancel_unmatched(int bytes, bool is_synchronous)
{
    MPI_Status status;
    MPI_Request before = send_right(1, 1, 1);
    MPI_Request send = MPI_REQUEST_NULL;
    (is_synchronous ? MPI_Issend : MPI_Isend)(pattern(bytes, 2), bytes, MPI_BYTE, right, 1, WORLD,
                                              &send);
    MPI_Request after = send_right(1, 3, 1);
    CHECK_THAT(cancel(&send, &status),
               "a %d-byte send that no receive had matched was not cancelled; cancel must "
               "withdraw the message, even if the send was done",
               bytes);
    MPI_Barrier(WORLD);
    for (int label = 1; label <= 3; label += 2) {
        inbox_t inbox = inbox_post(bytes + 1, left, 1, WORLD);
        int count = 0;
        MPI_Wait(&inbox.request, &status);
        MPI_Get_count(&status, MPI_BYTE, &count);
        CHECK_THAT(count == 1 && has_pattern(inbox.data, 1, label),
                   "a %d-byte send was cancelled, but its message stayed, or another one went",
                   bytes);
    }
    finish(&before);
    finish(&after);
    MPI_Barrier(WORLD);
}

static void cancel_received(int bytes)
{
    MPI_Status status;
    MPI_Request send = send_right(bytes, rank, 2);
    inbox_t inbox = inbox_post(bytes, left, 2, WORLD);
    inbox_expect(&inbox, bytes, left);
    MPI_Barrier(WORLD);
    CHECK_THAT(!cancel(&send, &status), "a %d-byte send was cancelled after it was received",
               bytes);
}

static void cancel_claimed(int bytes)
{
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    int is_cancelled = 0;
    MPI_Request send = send_right(bytes, rank, 2);
    inbox_t inbox = inbox_new(bytes);
    MPI_Mprobe(left, 2, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Cancel(&send);
    MPI_Barrier(WORLD);
    MPI_Imrecv(inbox.data, bytes, MPI_BYTE, &message, &inbox.request);
    MPI_Wait(&send, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    CHECK_THAT(!is_cancelled, "a %d-byte send was cancelled after a probe had claimed it", bytes);
    inbox_expect(&inbox, bytes, left);
}

/* Either may win, but the two ends must agree. */
static void cancel_in_a_race(int bytes)
{
    MPI_Status status;
    MPI_Request send = send_right(bytes, rank, 3);
    usleep((unsigned)(draw(4) * rank % 4));
    MPI_Iprobe(left, 3, WORLD, &(int){0}, MPI_STATUS_IGNORE);
    inbox_t inbox = inbox_post(bytes, left, 3, WORLD);
    int is_cancelled = cancel(&send, &status);
    MPI_Sendrecv_replace(&is_cancelled, 1, MPI_INT, right, 4, left, 4, WORLD, MPI_STATUS_IGNORE);
    if (is_cancelled) {
        CHECK_THAT(cancel(&inbox.request, &status),
                   "a %d-byte message was both cancelled and received", bytes);
    } else {
        inbox_expect(&inbox, bytes, left);
    }
    MPI_Barrier(WORLD);
}

void test_cancel_send(void)
{
    for (int i = 0; i < size_count; i++) {
        cancel_unmatched(sizes[i], false);
        cancel_unmatched(sizes[i], true);
        cancel_received(sizes[i]);
        cancel_claimed(sizes[i]);
        for (int race = 0; race < RACES; race++) {
            cancel_in_a_race(sizes[i]);
        }
    }
}
