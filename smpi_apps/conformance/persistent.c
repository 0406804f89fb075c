/* Persistent collectives, started again and again with other data, and several at once. */
#include "conformance.h"

enum {
    ROUNDS = 3
};

static int term(int of_rank, int round, int index)
{
    return 1000 * round + 31 * of_rank + index % 97;
}

static bool has_sums(const int *sums, int count, int round)
{
    for (int i = 0; i < count; i++) {
        int expected = 0;
        for (int other = 0; other < ranks; other++) {
            expected += term(other, round, i);
        }
        if (sums[i] != expected) {
            return false;
        }
    }
    return true;
}

/* The broadcast has gaps, so it goes through a packed copy that each start must fill again. */
static void repeat(int count)
{
    int *terms = allocate(count, sizeof(int));
    int *sums = allocate(count, sizeof(int));
    int(*spread)[2] = allocate(count, sizeof *spread);
    int root = draw(ranks);
    MPI_Datatype every_other = MPI_DATATYPE_NULL;
    MPI_Request requests[3];
    MPI_Type_vector(count, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Allreduce_init(terms, sums, count, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Bcast_init(spread, 1, every_other, root, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Barrier_init(WORLD, MPI_INFO_NULL, &requests[2]);
    MPI_Type_free(&every_other);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            terms[i] = spread[i][0] = spread[i][1] = term(rank, round, i);
        }
        for (int i = 0; i < LENGTH(requests); i++) {
            MPI_Start(&requests[(i + rank) % LENGTH(requests)]); /* each rank in its own order */
        }
        MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
        bool is_spread = true;
        for (int i = 0; i < count; i++) {
            is_spread &= spread[i][0] == term(root, round, i) && spread[i][1] == terms[i];
        }
        CHECK_THAT(has_sums(sums, count, round), "start %d of an allreduce gave wrong sums", round);
        CHECK_THAT(is_spread, "start %d of a broadcast gave wrong data, or filled its gaps", round);
    }
    for (int i = 0; i < LENGTH(requests); i++) {
        MPI_Request_free(&requests[i]);
    }
}

void test_persistent(void)
{
    repeat(1);
    repeat(greatest_size() / (int)sizeof(int) + 1);
}
