/* Does a long message move while both ranks compute? An MPI that works only inside its calls needs
 * a second thread for that, which either blocks in MPI or polls it.
 *
 *   orrery-cc -O2 -pthread -o progress progress.c
 *   orrery exec -p infiniband -n 2 --ppn 1 --threads 2 -- ./progress none|blocks|polls */
#include <mpi.h>
#include <orrery.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    BYTES = 4 << 20,
    FLOPS = 20000000
};

static char message[BYTES];

/* The helper waits for a message from its own rank, which tells it to stop. */
static void *block(void *unused)
{
    MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return unused;
}

static void *poll_first(void *unused)
{
    for (int has_come = 0; !has_come;) {
        MPI_Iprobe(0, 0, MPI_COMM_SELF, &has_come, MPI_STATUS_IGNORE);
    }
    return block(unused);
}

static void send_during_work(int rank)
{
    MPI_Request request;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    if (rank == 0) {
        MPI_Isend(message, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Irecv(message, BYTES, MPI_BYTE, rank == 1 ? 0 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                  &request);
    }
    double posted = MPI_Wtime();
    orrery_compute(FLOPS, 0);
    double worked = MPI_Wtime();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double end = MPI_Wtime();
    orrery_metric("work", worked - posted, "s", ORRERY_MAX);
    orrery_metric("wait", end - worked, "s", ORRERY_MAX);
    orrery_metric("elapsed", end - start, "s", ORRERY_MAX);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    void *(*help)(void *) = strcmp(mode, "blocks") == 0  ? block
                            : strcmp(mode, "polls") == 0 ? poll_first
                                                         : NULL;
    if (help == NULL && strcmp(mode, "none") != 0) {
        fprintf(stderr, "usage: progress none|blocks|polls\n");
        return 2;
    }
    int provided = 0;
    int rank = 0;
    pthread_t helper;
    MPI_Init_thread(&argc, &argv, help != NULL ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (help != NULL) {
        pthread_create(&helper, NULL, help, NULL);
    }
    send_during_work(rank);
    if (help != NULL) {
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF);
        pthread_join(helper, NULL);
    }
    MPI_Finalize();
    return 0;
}
