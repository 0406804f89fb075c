/* Goes wrong in the way that its argument names, on rank 3 of 4 where one rank is enough. */
#include <mpi.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *how;
static char buffer[100000];

static int is(const char *name)
{
    return strcmp(how, name) == 0;
}

__attribute__((noinline)) static int use_a_large_array(void)
{
    volatile char array[16 << 20];
    array[0] = 0;
    return array[0];
}

static void fail_alone(void)
{
    if (is("abort")) {
        MPI_Abort(MPI_COMM_WORLD, 7);
    } else if (is("exit") || is("unfinished")) {
        exit(is("exit") ? 5 : 0);
    } else if (is("quit")) {
        _exit(0);
    } else if (is("crash")) {
        printf("last words");
        raise(SIGSEGV);
    } else if (is("overflow")) {
        use_a_large_array();
    } else if (is("truncate")) {
        MPI_Send(buffer, 8, MPI_CHAR, 3, 0, MPI_COMM_WORLD);
        MPI_Recv(buffer, 4, MPI_CHAR, 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (is("bad-rank")) {
        MPI_Send(buffer, 1, MPI_CHAR, 4, 0, MPI_COMM_WORLD);
#ifdef ORRERY
    } else if (is("null-result")) {
        MPI_Type_size(MPI_INT, NULL);
    } else if (is("null-handle")) {
        MPI_Comm_free(NULL);
    } else if (is("swapped")) {
        MPI_Allreduce(buffer, buffer + 8, 1, MPI_SUM, MPI_INT, MPI_COMM_WORLD);
#endif
    } else if (is("spin")) {
        char id[32] = ""; /* the host's */
        puts(readlink("/proc/self", id, sizeof id - 1) > 0 ? id : "");
        for (int found = 0; !found;) {
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        }
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    how = argv[1];
    if (is("deadlock") && rank < 3) {
        MPI_Recv(buffer, 1, MPI_CHAR, rank + 1, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (is("deadlock")) {
        MPI_Barrier(MPI_COMM_WORLD);
    } else if (is("crossed")) {
        MPI_Comm twin = MPI_COMM_NULL;
        MPI_Comm_dup(MPI_COMM_WORLD, &twin);
        MPI_Barrier(rank == 3 ? twin : MPI_COMM_WORLD);
    } else if (is("head-to-head")) {
        MPI_Send(buffer, sizeof buffer, MPI_CHAR, rank ^ 1, 0, MPI_COMM_WORLD);
    } else if (is("abort-the-idle")) {
        if (rank == 2) {
            MPI_Abort(MPI_COMM_WORLD, 7);
        }
        while (rank == 0 && MPI_Wtime() < 1e6) {
        }
        for (;;) {
        }
    } else if (rank == 3) {
        fail_alone();
    }
    MPI_Finalize();
    return is("return") && rank == 3 ? 9 : 0;
}
