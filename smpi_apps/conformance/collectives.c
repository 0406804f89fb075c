/* Every collective, in each of its forms and in place or not, against loops over the ranks. */
#include "conformance.h"

static enum {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    STYLES
} style;
static bool in_place, is_large;
static int root;

#define CALL_FORM(form, blocking, nonblocking, ...)                                                \
    do {                                                                                           \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        (void)(style == BLOCKING ? blocking##form(__VA_ARGS__, WORLD)                              \
               : style == NONBLOCKING                                                              \
                   ? nonblocking##form(__VA_ARGS__, WORLD, &request)                               \
                   : blocking##_init##form(__VA_ARGS__, WORLD, MPI_INFO_NULL, &request));          \
        finish(&request);                                                                          \
    } while (0)

/* For calls without arrays, whose two forms take the same arguments. */
#define CALL(...)                                                                                  \
    if (is_large) {                                                                                \
        CALL_FORM(_c, __VA_ARGS__);                                                                \
    } else {                                                                                       \
        CALL_FORM(, __VA_ARGS__);                                                                  \
    }                                                                                              \
    (void)0

static void finish(MPI_Request *request)
{
    if (style == PERSISTENT) {
        MPI_Start(request);
        MPI_Wait(request, MPI_STATUS_IGNORE);
        MPI_Request_free(request);
    }
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

/* The pieces from each rank to one, or from one to each. */
static unsigned char *pieces(int bytes, int source, int target)
{
    unsigned char *all = allocate(ranks, (size_t)bytes);
    for (int i = 0; i < ranks; i++) {
        memcpy(all + (long)i * bytes,
               pattern(bytes, (source < 0 ? i : source) * MOST_RANKS + (target < 0 ? i : target)),
               (size_t)bytes);
    }
    return all;
}

static void move_pieces(int bytes)
{
    size_t total = (size_t)ranks * (size_t)bytes;
    unsigned char *own = pattern(bytes, rank * MOST_RANKS + root);
    unsigned char *all = allocate(ranks, (size_t)bytes);
    bool root_in_place = in_place && rank == root;
    memcpy(all + (long)rank * bytes, own, in_place ? (size_t)bytes : 0);
    CALL(MPI_Gather, MPI_Igather, root_in_place ? MPI_IN_PLACE : own, bytes, MPI_BYTE, all, bytes,
         MPI_BYTE, root);
    CHECK(rank != root || memcmp(all, pieces(bytes, -1, root), total) == 0);
    memset(own, 0, root_in_place ? 0 : (size_t)bytes);
    CALL(MPI_Scatter, MPI_Iscatter, all, bytes, MPI_BYTE, root_in_place ? MPI_IN_PLACE : own, bytes,
         MPI_BYTE, root);
    CHECK(has_pattern(own, bytes, rank * MOST_RANKS + root));
    memset(all, 0, total);
    memcpy(all + (long)rank * bytes, own, in_place ? (size_t)bytes : 0);
    CALL(MPI_Allgather, MPI_Iallgather, in_place ? MPI_IN_PLACE : own, bytes, MPI_BYTE, all, bytes,
         MPI_BYTE);
    CHECK(memcmp(all, pieces(bytes, -1, root), total) == 0);
    CALL(MPI_Bcast, MPI_Ibcast, own, bytes, MPI_BYTE, root);
    CHECK(has_pattern(own, bytes, root * MOST_RANKS + root));
    unsigned char *outgoing = pieces(bytes, rank, -1);
    all = in_place ? outgoing : all;
    CALL(MPI_Alltoall, MPI_Ialltoall, in_place ? MPI_IN_PLACE : outgoing, bytes, MPI_BYTE, all,
         bytes, MPI_BYTE);
    CHECK(memcmp(all, pieces(bytes, -1, rank), total) == 0);
}

/* Rank i has i % 3 items, stored in the reverse order of the ranks. */
static void move_irregular_pieces(void)
{
    int counts[MOST_RANKS] = {0};
    int offsets[MOST_RANKS] = {0};
    int own_counts[MOST_RANKS] = {0};
    int expected[2 * MOST_RANKS] = {0};
    int all[3][2 * MOST_RANKS] = {{0}};
    for (int i = 0; i < ranks; i++) {
        counts[i] = i % 3;
        own_counts[i] = rank % 3;
        offsets[i] = 2 * (ranks - 1 - i);
        for (int j = 0; j < counts[i]; j++) {
            expected[offsets[i] + j] = i + 1;
        }
    }
    int own[2] = {rank + 1, rank + 1};
    int back[2] = {0};
    CALL_FORM(, MPI_Gatherv, MPI_Igatherv, own, rank % 3, MPI_INT, all[0], counts, offsets, MPI_INT,
              root);
    CALL_FORM(, MPI_Scatterv, MPI_Iscatterv, all[0], counts, offsets, MPI_INT, back, rank % 3,
              MPI_INT, root);
    CALL_FORM(, MPI_Allgatherv, MPI_Iallgatherv, own, rank % 3, MPI_INT, all[1], counts, offsets,
              MPI_INT);
    CALL_FORM(, MPI_Alltoallv, MPI_Ialltoallv, own, own_counts, (int[MOST_RANKS]){0}, MPI_INT,
              all[2], counts, offsets, MPI_INT);
    CHECK(memcmp(back, own, sizeof(int) * (size_t)(rank % 3)) == 0);
    for (int i = rank != root; i < 3; i++) {
        CHECK(memcmp(all[i], expected, sizeof expected) == 0);
    }
}

/* An item stands for the map x -> high * x + low. Composing two does not commute. */
static unsigned compose(unsigned first, unsigned second)
{
    return (first >> 16) * (second >> 16) << 16 | (((first >> 16) * second + first) & 0xffff);
}

static void compose_all(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++) {
        ((unsigned *)inout)[i] = compose(((unsigned *)in)[i], ((unsigned *)inout)[i]);
    }
}

static unsigned term(int of_rank, int index)
{
    return (unsigned)(2 * of_rank + 3) << 16 | (unsigned)((index + 5 * of_rank) & 0xffff);
}

static unsigned *terms(int count)
{
    unsigned *values = allocate(count, sizeof *values);
    for (int i = 0; i < count; i++) {
        values[i] = term(rank, i);
    }
    return values;
}

static bool is_reduction(const unsigned *values, int count, int first_index, int of_ranks,
                         MPI_Op op)
{
    for (int i = 0; i < count; i++) {
        unsigned expected = term(0, first_index + i);
        for (int other = 1; other < of_ranks; other++) {
            expected = op == MPI_SUM ? expected + term(other, first_index + i)
                                     : compose(expected, term(other, first_index + i));
        }
        if (values[i] != expected) {
            return false;
        }
    }
    return true;
}

static void reduce(int count, MPI_Op op)
{
    const void *input = in_place ? MPI_IN_PLACE : terms(ranks * count);
    unsigned *output = terms(count);
    CALL(MPI_Reduce, MPI_Ireduce, rank == root ? input : terms(count), output, count, MPI_UNSIGNED,
         op, root);
    CHECK(rank != root || is_reduction(output, count, 0, ranks, op));
    CALL(MPI_Allreduce, MPI_Iallreduce, input, output = terms(count), count, MPI_UNSIGNED, op);
    CHECK(is_reduction(output, count, 0, ranks, op));
    CALL(MPI_Scan, MPI_Iscan, input, output = terms(count), count, MPI_UNSIGNED, op);
    CHECK(is_reduction(output, count, 0, rank + 1, op));
    CALL(MPI_Exscan, MPI_Iexscan, input, output = terms(count), count, MPI_UNSIGNED, op);
    CHECK(rank == 0 || is_reduction(output, count, 0, rank, op));
    CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, input, output = terms(ranks * count),
         count, MPI_UNSIGNED, op);
    CHECK(is_reduction(output, count, rank * count, ranks, op));
}

static void try_size(int bytes, MPI_Op composition)
{
    style = (unsigned)draw(STYLES);
    is_large = draw(2);
    in_place = draw(2);
    root = draw(ranks);
    move_pieces(bytes);
    move_irregular_pieces();
    reduce((bytes + 3) / 4, MPI_SUM);
    reduce((bytes + 3) / 4, composition);
    free_all();
}

void test_collectives(void)
{
    /* Where the automatic choice of algorithm changes; the last two are for an allgather's total.
     */
    const int thresholds[] = {256, 2048, 12288, 32768, 81920 / ranks, 524288 / ranks};
    MPI_Op composition = MPI_OP_NULL;
    MPI_Op_create(compose_all, false, &composition);
    for (int i = 0; i < size_count; i++) {
        try_size(sizes[i], composition);
    }
    for (int i = 0; i < 3 * LENGTH(thresholds); i++) {
        try_size(thresholds[i / 3] + i % 3 - 1, composition);
    }
    struct {
        double value;
        int index;
    } best[2] = {{rank % 2, rank}, {-rank, rank}};
    MPI_Allreduce(MPI_IN_PLACE, best, 2, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    CHECK(best[0].index == (ranks > 1) && best[1].index == 0);

    double entered = MPI_Wtime();
    MPI_Barrier(WORLD);
    double passed = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &entered, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    CHECK(passed >= entered);
}
