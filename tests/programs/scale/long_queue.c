/* Rank 1 sends MESSAGES, and once they are all queued rank 0 takes them from the far end, and so
 * passes over all that are left each time. For MPI, or with -DPVM or -DAPLIB. */
#include <orrery.h>

#include <stdlib.h>
#include <time.h>

#if defined(PVM)
#include <pvm3.h>
#define START() pvm_joingroup("all"), pvm_barrier("all", 2)
#define RANK() pvm_getinst("all", pvm_mytid())
#define SEND(tag) pvm_psend(peer, tag, &(tag), 1, PVM_INT)
#define PEER() pvm_gettid("all", 0)
#define RECEIVE(tag, value) pvm_precv(-1, tag, value, 1, PVM_INT, &(int){0}, &(int){0}, &(int){0})
#define FINISH() pvm_barrier("all", 2), pvm_exit()
#elif defined(APLIB)
#include <aplib.h>
#define START() ap_init()
#define RANK() ap_cell()
#define PEER() 0
#define SEND(tag) ap_send(peer, tag, &(tag), sizeof(tag))
#define RECEIVE(tag, value) ap_recv(AP_ANY, tag, value, sizeof(int))
#define FINISH() ap_sync(AP_XY)
#else
#include <mpi.h>
#define START() MPI_Init(NULL, NULL)
#define RANK() (MPI_Comm_rank(MPI_COMM_WORLD, &peer), peer)
#define PEER() 0
#define SEND(tag) MPI_Send(&(tag), 1, MPI_INT, peer, tag, MPI_COMM_WORLD)
#define RECEIVE(tag, value)                                                                        \
    MPI_Recv(value, 1, MPI_INT, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
#define FINISH() MPI_Finalize()
#endif

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void take_backwards(int messages)
{
    double start = 0;
    for (int tag = messages - 1; tag >= 0; tag--) {
        int value = -1;
        RECEIVE(tag, &value);
        if (value != tag) {
            abort();
        }
        start = tag == messages - 1 ? now() : start;
    }
    orrery_metric("taking", now() - start, "s", ORRERY_MAX);
}

int main(int argc, char **argv)
{
    int messages = (int)strtol(argv[argc - 1], NULL, 10);
    int peer = 0;
    START();
    if (RANK() == 0) {
        take_backwards(messages);
    } else {
        peer = PEER();
        for (int tag = 0; tag < messages; tag++) {
            SEND(tag);
        }
    }
    FINISH();
    return 0;
}
