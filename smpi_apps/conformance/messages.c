#include "messages.h"

#include <unistd.h>

enum {
    SETTLING_ROUNDS = 3,
    ROUND_MICROSECONDS = 300
};

inbox_t inbox_new(int room)
{
    unsigned char *block = allocate(room + 2 * MARGIN, 1);
    return (inbox_t){.data = block + MARGIN, .room = room, .request = MPI_REQUEST_NULL};
}

inbox_t inbox_post(int room, int source, int tag, MPI_Comm comm)
{
    inbox_t inbox = inbox_new(room);
    MPI_Irecv(inbox.data, room, MPI_BYTE, source, tag, comm, &inbox.request);
    return inbox;
}

static bool is_blank(const unsigned char *data, int bytes)
{
    return bytes == 0 || (data[0] == 0 && memcmp(data, data + 1, (size_t)bytes - 1) == 0);
}

static int first_wrong_byte(const unsigned char *data, int bytes, int label)
{
    const unsigned char *sent = pattern(bytes, label);
    int at = 0;
    while (at < bytes && data[at] == sent[at]) {
        at++;
    }
    return at;
}

void inbox_check(const inbox_t *inbox, int bytes, int label)
{
    CHECK_THAT(
        is_blank(inbox->data - MARGIN, MARGIN) && is_blank(inbox->data + inbox->room, MARGIN),
        "the device wrote outside the buffer of a receive whose capacity is %d", inbox->room);
    CHECK_THAT(is_blank(inbox->data + bytes, inbox->room - bytes),
               "the device wrote more than the message's %d bytes into a longer buffer", bytes);
    CHECK_THAT(bytes == 0 || !is_blank(inbox->data, bytes),
               "a %d-byte receive was done before any of them were in its buffer", bytes);
    CHECK_THAT(has_pattern(inbox->data, bytes, label),
               "a %d-byte message arrived with wrong data, first at offset %d", bytes,
               first_wrong_byte(inbox->data, bytes, label));
}

void inbox_expect(inbox_t *inbox, int bytes, int label)
{
    int count = 0;
    if (inbox->request != MPI_REQUEST_NULL) {
        MPI_Wait(&inbox->request, &inbox->status);
    }
    MPI_Get_count(&inbox->status, MPI_BYTE, &count);
    CHECK_THAT(count == bytes, "a receive's `bytes` is %d, but its message has %d", count, bytes);
    inbox_check(inbox, bytes, label);
}

MPI_Request send_right(int bytes, int label, int tag)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(pattern(bytes, label), bytes, MPI_BYTE, right, tag, WORLD, &request);
    return request;
}

void finish(MPI_Request *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

void settle(void)
{
    for (int i = 0; i < SETTLING_ROUNDS; i++) {
        usleep(ROUND_MICROSECONDS);
        MPI_Iprobe(0, 0, MPI_COMM_SELF, &(int){0}, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
    }
}
