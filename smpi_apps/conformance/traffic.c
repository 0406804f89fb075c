/* Random messages in every mode. The reference is the plan itself: a receive must get the first
 * message from that source with that tag which it has not yet got. */
#include "conformance.h"

#include <unistd.h>

enum {
    MESSAGES = 400,
    TAGS = 3
};

typedef struct planned {
    int source, target, tag, bytes, mode, style;
    bool is_taken;
} planned_t;

static planned_t plan[MESSAGES];

static int first_untaken(int source, int tag)
{
    for (int i = 0; i < MESSAGES; i++) {
        if (plan[i].target == rank && !plan[i].is_taken &&
            (source == MPI_ANY_SOURCE || plan[i].source == source) &&
            (tag == MPI_ANY_TAG || plan[i].tag == tag)) {
            return i;
        }
    }
    return -1;
}

static void receive_in_style(int style, unsigned char *buffer, int source, int tag,
                             MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Message message = MPI_MESSAGE_NULL;
    int room = greatest_size();
    int done = 0;
    if (style == 0) {
        MPI_Recv(buffer, room, MPI_BYTE, source, tag, WORLD, status);
    } else if (style == 1) {
        MPI_Probe(source, tag, WORLD, status);
        MPI_Recv(buffer, room, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, WORLD,
                 MPI_STATUS_IGNORE);
    } else if (style == 2) {
        MPI_Mprobe(source, tag, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(buffer, room, MPI_BYTE, &message, status);
    } else {
        MPI_Irecv(buffer, room, MPI_BYTE, source, tag, WORLD, &request);
        while (!done) {
            MPI_Test(&request, &done, status);
        }
    }
}

static void receive_all(void)
{
    unsigned char *buffer = allocate(greatest_size(), 1);
    for (int next = 0; (next = first_untaken(MPI_ANY_SOURCE, MPI_ANY_TAG)) >= 0;) {
        /* Sometimes a later message is asked for first, or any at all. */
        int style = plan[next].style;
        int later = first_untaken(plan[next].source, (plan[next].tag + 1) % TAGS);
        const planned_t *asked = &plan[(style & 16) && later >= 0 ? later : next];
        int source = (style & 4) ? MPI_ANY_SOURCE : asked->source;
        int tag = (style & 8) ? MPI_ANY_TAG : asked->tag;
        MPI_Status status;
        int bytes = 0;
        receive_in_style(style & 3, buffer, source, tag, &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        int expected = first_untaken(status.MPI_SOURCE, tag);
        CHECK_THAT(expected >= 0 && (source == MPI_ANY_SOURCE || source == status.MPI_SOURCE),
                   "a receive got a message from rank %d, which sent none that it could match",
                   status.MPI_SOURCE);
        CHECK_THAT(status.MPI_TAG == plan[expected].tag && bytes == plan[expected].bytes,
                   "a receive got %d bytes with tag %d, but the oldest message that it matches "
                   "has %d bytes and tag %d",
                   bytes, status.MPI_TAG, plan[expected].bytes, plan[expected].tag);
        CHECK_THAT(has_pattern(buffer, bytes, expected),
                   "a %d-byte message arrived with wrong data, or out of order", bytes);
        plan[expected].is_taken = true;
    }
}

void test_traffic(void)
{
    static int (*const sends[])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                                MPI_Request *) = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Send_init};
    MPI_Request requests[MESSAGES];
    int room = MESSAGES * (greatest_size() + MPI_BSEND_OVERHEAD);
    void *attached = allocate(room, 1);
    MPI_Buffer_attach(attached, room);
    for (int i = 0; i < MESSAGES; i++) {
        planned_t *planned = &plan[i];
        planned->source = draw(ranks);
        planned->target = draw(ranks);
        planned->tag = draw(TAGS);
        planned->bytes = sizes[draw(size_count)];
        planned->mode = draw(LENGTH(sends));
        planned->style = draw(32);
        unsigned pause = (unsigned)draw(20);
        requests[i] = MPI_REQUEST_NULL;
        if (planned->source == rank) {
            usleep(pause);
            sends[planned->mode](pattern(planned->bytes, i), planned->bytes, MPI_BYTE,
                                 planned->target, planned->tag, WORLD, &requests[i]);
            MPI_Startall(sends[planned->mode] == MPI_Send_init, &requests[i]);
        }
    }
    receive_all();
    MPI_Waitall(MESSAGES, requests, MPI_STATUSES_IGNORE);
    MPI_Buffer_detach(&attached, &room);
}
