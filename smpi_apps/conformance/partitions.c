/* Partitioned communication round a ring, where the two ends cut the data differently. */
#include "conformance.h"

static int item(int of_rank, int round, int index)
{
    return (of_rank * 3 + round) * 1000003 + index;
}

typedef struct end {
    int partitions, count, step; /* a step of 2 leaves a gap after each item */
    int *items;
    MPI_Request request;
} end_t;

static end_t open_end(int partitions, int total, bool sends)
{
    end_t end = {partitions, total / partitions, 1 + draw(2), NULL, MPI_REQUEST_NULL};
    MPI_Datatype type = MPI_DATATYPE_NULL;
    end.items = allocate(total * end.step, sizeof(int));
    MPI_Type_create_resized(MPI_INT, 0, end.step * (MPI_Aint)sizeof(int), &type);
    MPI_Type_commit(&type);
    if (sends) {
        MPI_Psend_init(end.items, partitions, end.count, type, right, 5, WORLD, MPI_INFO_NULL,
                       &end.request);
    } else {
        MPI_Precv_init(end.items, partitions, end.count, type, left, 5, WORLD, MPI_INFO_NULL,
                       &end.request);
    }
    MPI_Type_free(&type);
    return end;
}

static void send_partition(const end_t *out, int partition, int round)
{
    for (int i = partition * out->count; i < (partition + 1) * out->count; i++) {
        out->items[i * out->step] = item(rank, round, i);
    }
    MPI_Pready(partition, out->request);
}

static void check_partition(const end_t *in, int partition, int round)
{
    bool is_right = true;
    for (int i = partition * in->count; i < (partition + 1) * in->count; i++) {
        is_right &= in->items[i * in->step] == item(left, round, i);
    }
    CHECK_THAT(is_right, "partition %d of %d has wrong data", partition, in->partitions);
}

/* The first partition is held back until the receiver has seen its own last one arrive. */
static void pass_round(end_t *out, end_t *in, int round)
{
    MPI_Start(&in->request);
    MPI_Start(&out->request);
    for (int partition = out->partitions - 1; partition > 0; partition--) {
        send_partition(out, partition, round);
    }
    int has_arrived = false;
    while (!has_arrived) {
        MPI_Parrived(in->request, in->partitions - 1, &has_arrived);
    }
    check_partition(in, in->partitions - 1, round);
    MPI_Parrived(in->request, 0, &has_arrived);
    CHECK_THAT(!has_arrived, "a partition arrived before it was ready");
    MPI_Barrier(WORLD);
    send_partition(out, 0, round);
    MPI_Status status;
    MPI_Wait(&in->request, &status);
    MPI_Wait(&out->request, MPI_STATUS_IGNORE);
    CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 5);
    for (int partition = 0; partition < in->partitions; partition++) {
        check_partition(in, partition, round);
    }
}

static void try_cuts(int sent, int received, int unit)
{
    /* A plain message with the same tag must not be taken for any of it. */
    MPI_Request plain = MPI_REQUEST_NULL;
    int got = -1;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &plain);
    end_t out = open_end(sent, sent * received * unit, true);
    end_t in = open_end(received, sent * received * unit, false);
    pass_round(&out, &in, 0);
    pass_round(&out, &in, 1);
    MPI_Request_free(&out.request);
    MPI_Request_free(&in.request);
    MPI_Send(&rank, 1, MPI_INT, right, 5, WORLD);
    MPI_Wait(&plain, MPI_STATUS_IGNORE);
    CHECK(got == left);
}

/* The items that the sender does not reach keep their zeros. */
static void send_less(void)
{
    end_t out = open_end(2, 6, true);
    end_t in = open_end(2, 8, false);
    MPI_Status status;
    int count = 0;
    MPI_Start(&in.request);
    MPI_Start(&out.request);
    send_partition(&out, 0, 0);
    send_partition(&out, 1, 0);
    MPI_Wait(&in.request, &status);
    MPI_Wait(&out.request, MPI_STATUS_IGNORE);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK(count == 6 && in.items[5 * in.step] == item(left, 0, 5) && in.items[6 * in.step] == 0);
    MPI_Request_free(&out.request);
    MPI_Request_free(&in.request);
}

void test_partitions(void)
{
    try_cuts(2, 2, 1);
    send_less();
    try_cuts(3 + draw(4), 3 + draw(4), 1 + draw(9));
    try_cuts(3, 2, greatest_size() / 8 + 1);
}
