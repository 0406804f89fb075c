/* The message patterns of the speed benchmark: plain MPI, for orrery-cc and smpicc alike.
 *
 *   patterns pingpong MESSAGES | dissemination ROUNDS | alltoall BYTES */
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A global, so that the ranks must have copies of their own. */
static int rank;

static void check(long received, long expected)
{
    if (received != expected) {
        fprintf(stderr, "received %ld in place of %ld\n", received, expected);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void pingpong(long messages)
{
    for (long number = 0; number < messages; number++) {
        long value = number;
        if (number % 2 == rank) {
            MPI_Send(&value, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            value = -1;
            MPI_Recv(&value, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            check(value, number);
        }
    }
}

static void dissemination(int ranks, long rounds)
{
    for (long round = 0; round < rounds; round++) {
        for (int step = 1; step < ranks; step *= 2) {
            int source = (rank - step + ranks) % ranks;
            long sent = round + rank;
            long received = -1;
            MPI_Sendrecv(&sent, 1, MPI_LONG, (rank + step) % ranks, 0, &received, 1, MPI_LONG,
                         source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            check(received, round + source);
        }
    }
}

static void alltoall(int ranks, long bytes)
{
    int count = (int)(bytes / (long)sizeof(long));
    long *sent = calloc(2 * (size_t)count, sizeof(long));
    long *received = sent + count;
    sent[count - 1] = rank;
    for (int step = 1; step < ranks; step++) {
        int source = (rank - step + ranks) % ranks;
        MPI_Sendrecv(sent, count, MPI_LONG, (rank + step) % ranks, 0, received, count, MPI_LONG,
                     source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        check(received[count - 1], source);
    }
    free(sent);
}

int main(int argc, char **argv)
{
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long amount = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "pingpong") == 0) {
        pingpong(amount);
    } else if (strcmp(argv[1], "dissemination") == 0) {
        dissemination(ranks, amount);
    } else {
        alltoall(ranks, amount);
    }
    MPI_Finalize();
    return 0;
}
