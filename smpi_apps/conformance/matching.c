/* Which message a receive or a probe gets. */
#include "messages.h"

enum {
    SHORT = 16
};

static void expect_envelope(const MPI_Status *status, const char *what, int source, int tag)
{
    CHECK_THAT(status->MPI_SOURCE == source && status->MPI_TAG == tag,
               "%s should have the envelope of the message with source %d and tag %d, but has "
               "source %d and tag %d",
               what, source, tag, status->MPI_SOURCE, status->MPI_TAG);
}

/* The tags agree in their low bits, and are asked for in the other order. */
static void match_tags(void)
{
    const int *greatest = NULL;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, (void *)&greatest, &(int){0});
    const int tags[] = {*greatest & 0xff, *greatest & 0xffff, *greatest};
    MPI_Request sends[LENGTH(tags)];
    for (int i = 0; i < LENGTH(tags); i++) {
        sends[i] = send_right(SHORT, i, tags[i]);
    }
    for (int i = LENGTH(tags) - 1; i >= 0; i--) {
        inbox_t inbox = inbox_post(SHORT, left, tags[i], WORLD);
        MPI_Wait(&inbox.request, &inbox.status);
        expect_envelope(&inbox.status, "a receive", left, tags[i]);
        inbox_expect(&inbox, SHORT, i);
    }
    MPI_Waitall(LENGTH(sends), sends, MPI_STATUSES_IGNORE);
}

static void match_sources(void)
{
    MPI_Request sends[MOST_RANKS];
    for (int target = 0; target < ranks; target++) {
        MPI_Isend(pattern(SHORT, rank), SHORT, MPI_BYTE, target, 1, WORLD, &sends[target]);
    }
    settle();
    for (int source = ranks - 1; source >= 0; source--) {
        inbox_t inbox = inbox_post(SHORT, source, 1, WORLD);
        MPI_Wait(&inbox.request, &inbox.status);
        expect_envelope(&inbox.status, "a receive", source, 1);
        inbox_expect(&inbox, SHORT, source);
    }
    MPI_Waitall(ranks, sends, MPI_STATUSES_IGNORE);
}

/* The second communicator numbers the ranks backwards, so a source is not a rank of the job. */
static void match_contexts(void)
{
    MPI_Comm backwards = MPI_COMM_NULL;
    MPI_Comm_split(WORLD, 0, -rank, &backwards);
    MPI_Request sends[] = {send_right(SHORT, 1, 1), MPI_REQUEST_NULL};
    MPI_Isend(pattern(SHORT, 2), SHORT, MPI_BYTE, ranks - 1 - right, 2, backwards, &sends[1]);
    inbox_t inbox = inbox_post(SHORT, MPI_ANY_SOURCE, MPI_ANY_TAG, backwards);
    MPI_Wait(&inbox.request, &inbox.status);
    CHECK_THAT(!has_pattern(inbox.data, SHORT, 1), "a receive took a message of another context");
    expect_envelope(&inbox.status, "a receive from any source with any tag", ranks - 1 - left, 2);
    inbox = inbox_post(SHORT, left, 1, WORLD);
    inbox_expect(&inbox, SHORT, 1);
    MPI_Waitall(LENGTH(sends), sends, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&backwards);
}

void test_matching(void)
{
    match_tags();
    match_sources();
    match_contexts();
}

/* A message's tag is its position. Short ones follow long ones, which they could overtake. */
static void keep_order(bool is_expected)
{
    int count = 2 * size_count;
    inbox_t inboxes[2 * MOST_SIZES];
    MPI_Request sends[2 * MOST_SIZES];
    int room = greatest_size();
    for (int i = 0; is_expected && i < count; i++) {
        inboxes[i] = inbox_post(room, i % 3 == 1 ? MPI_ANY_SOURCE : left, MPI_ANY_TAG, WORLD);
    }
    MPI_Barrier(WORLD);
    for (int i = 0; i < count; i++) {
        sends[i] = send_right(i % 2 == 0 ? sizes[i / 2] : 1, i, i);
    }
    settle();
    for (int i = 0; i < count; i++) {
        inbox_t inbox = is_expected ? inboxes[i] : inbox_post(room, left, MPI_ANY_TAG, WORLD);
        MPI_Wait(&inbox.request, &inbox.status);
        CHECK_THAT(inbox.status.MPI_TAG == i,
                   "out of order: receive %d got message %d of its sender, when the %s came first",
                   i, inbox.status.MPI_TAG, is_expected ? "receives" : "messages");
        inbox_expect(&inbox, i % 2 == 0 ? sizes[i / 2] : 1, i);
    }
    MPI_Waitall(count, sends, MPI_STATUSES_IGNORE);
}

void test_order(void)
{
    keep_order(true);
    keep_order(false);
}

static void expect_description(const MPI_Status *status, int bytes)
{
    int count = 0;
    MPI_Get_count(status, MPI_BYTE, &count);
    expect_envelope(status, "a probe", left, 1);
    CHECK_THAT(count == bytes, "a probe's `bytes` is %d, but the oldest message has %d", count,
               bytes);
}

void test_probes(void)
{
    for (int i = 0; i < size_count; i++) {
        MPI_Status status;
        int found = 0;
        int count = 0;
        MPI_Request sends[] = {send_right(sizes[i], rank, 1), send_right(SHORT, rank, 1)};
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        expect_description(&status, sizes[i]);
        MPI_Iprobe(left, 2, WORLD, &found, MPI_STATUS_IGNORE);
        CHECK_THAT(!found, "a probe found a message with a tag that nobody had sent");
        MPI_Iprobe(left, 1, WORLD, &found, &status);
        MPI_Get_count(&status, MPI_BYTE, &count);
        CHECK_THAT(found && count == sizes[i],
                   "a probe without `claim` took its message out of the queue");
        for (int j = 0; j < LENGTH(sends); j++) {
            inbox_t inbox = inbox_post(sizes[i] + SHORT, left, 1, WORLD);
            inbox_expect(&inbox, j == 0 ? sizes[i] : SHORT, left);
        }
        MPI_Waitall(LENGTH(sends), sends, MPI_STATUSES_IGNORE);
    }
}

void test_claims(void)
{
    for (int i = 0; i < size_count; i++) {
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status;
        int found = 0;
        MPI_Request first = send_right(sizes[i], 1, 1);
        MPI_Mprobe(left, 1, WORLD, &message, &status);
        expect_description(&status, sizes[i]);
        MPI_Iprobe(left, 1, WORLD, &found, MPI_STATUS_IGNORE);
        CHECK_THAT(!found, "a probe with `claim` left its message for others to match");
        MPI_Barrier(WORLD);

        MPI_Request second = send_right(SHORT, 2, 1);
        MPI_Probe(left, 1, WORLD, MPI_STATUS_IGNORE);
        inbox_t inbox = inbox_new(sizes[i] + SHORT);
        MPI_Mrecv(inbox.data, inbox.room, MPI_BYTE, &message, &inbox.status);
        CHECK_THAT(!has_pattern(inbox.data, SHORT, 2),
                   "a receive with `claimed` took another message than that one");
        inbox_expect(&inbox, sizes[i], 1);
        inbox = inbox_post(SHORT, left, 1, WORLD);
        inbox_expect(&inbox, SHORT, 2);
        finish(&first);
        finish(&second);
        MPI_Barrier(WORLD);
    }
}
