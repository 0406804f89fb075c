/* Ways to pass data that MPI 3 and 4 added, chosen by the first argument, and how long they take.
 */
#include "../../smpi_apps/conformance/check.h"

#include <time.h>
#include <unistd.h>

enum {
    BYTES = 10000,
    PARTITIONS = 4
};

static char sent[PARTITIONS * BYTES], got[PARTITIONS * BYTES];
static int rank;

static void report_since(double start)
{
    orrery_metric("took", MPI_Wtime() - start, "s", ORRERY_MAX);
}

/* Rank 0 works for a millisecond on each partition. */
static void partitions(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) {
        MPI_Psend_init(sent, PARTITIONS, BYTES, MPI_CHAR, 1, 0, WORLD, MPI_INFO_NULL, &request);
    } else {
        MPI_Precv_init(got, 1, sizeof got, MPI_CHAR, 0, 0, WORLD, MPI_INFO_NULL, &request);
    }
    MPI_Start(&request);
    for (int i = 0; rank == 0 && i < PARTITIONS; i++) {
        usleep(1000);
        MPI_Pready(i, request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    report_since(0);
}

/* Ranks start together at a whole second, whatever making the ring took. */
static void neighbours(void)
{
    MPI_Comm ring = MPI_COMM_NULL;
    int ranks = 0;
    MPI_Comm_size(WORLD, &ranks);
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){true}, false, &ring);
    nanosleep(&(struct timespec){0, (long)((1 - MPI_Wtime()) * 1e9)}, NULL);
    double start = MPI_Wtime();
    MPI_Neighbor_alltoall(sent, BYTES, MPI_CHAR, got, BYTES, MPI_CHAR, ring);
    report_since(start);
}

static void persistent(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 10; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    report_since(0);
}

static MPI_Comm open_session(MPI_Session *session)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session);
    MPI_Group_from_session_pset(*session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "pair", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &rank);
    return comm;
}

/* Without MPI_Init, and twice. Each send is let go of, so ending the session must finish it. */
static void sessions(void)
{
    for (int round = 0; round < 2; round++) {
        MPI_Session session = MPI_SESSION_NULL;
        MPI_Comm comm = open_session(&session);
        MPI_Request request = MPI_REQUEST_NULL;
        if (rank == 0) {
            memset(sent, 'a' + round, sizeof sent);
            MPI_Issend(sent, sizeof sent, MPI_CHAR, 1, 0, comm, &request);
            MPI_Request_free(&request);
        } else {
            usleep(1000);
            MPI_Recv(got, sizeof got, MPI_CHAR, 0, 0, comm, MPI_STATUS_IGNORE);
            CHECK(got[sizeof got - 1] == 'a' + round);
        }
        MPI_Session_finalize(&session);
    }
}

/* As gcc -O2 may write it: doubled, and with its first exit before the loop. */
static void spin_until_set(const volatile int *flag)
{
    __asm__ volatile("jmp 1f; 2: jmp 3f;"
                     "1: cmpl $0, (%0); jne 2b; cmpl $0, (%0); je 1b; 3:" ::"r"(flag)
                     : "cc", "memory");
}

/* Rank 1 must serve the put that ends its spin, and has only a session. */
static void spin_in_session(void)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Comm comm = open_session(&session);
    MPI_Win window = MPI_WIN_NULL;
    int flag = 0;
    MPI_Win_create(&flag, sizeof flag, 1, MPI_INFO_NULL, comm, &window);
    if (rank == 0) {
        usleep(1000);
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
        MPI_Put(&(int){1}, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_unlock(1, window);
    } else {
        spin_until_set(&flag);
        report_since(0);
    }
    MPI_Win_free(&window);
    MPI_Session_finalize(&session);
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "spin") == 0) {
        spin_in_session();
        return 0;
    }
    if (strcmp(argv[1], "sessions") == 0) {
        sessions();
        return argc > 2 ? MPI_Barrier(WORLD) : 0;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    (strcmp(argv[1], "partitions") == 0   ? partitions
     : strcmp(argv[1], "neighbours") == 0 ? neighbours
                                          : persistent)();
    MPI_Finalize();
    return 0;
}
