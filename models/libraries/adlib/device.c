#include "models/libraries/adlib/device.h"

#include "models/libraries/adlib/library.h"

#include <mpi.h>

enum {
    ARGUMENT_BITS = 20,
    OPERATION_BITS = 10,
    NOT_A_RECEIVE = -1
};

typedef struct pending {
    MPI_Request request;
    int peer, bytes_due;
} pending_t;

typedef struct mpj {
    MPI_Comm comm;
    bool started_mpi;
    int tag;
    GArray *pending;
    guint ended; /* of those */
} mpj_t;

static mpj_t *own_device(void)
{
    return library_self()->device;
}

mpj_t *mpj_open(int *rank, int *ranks)
{
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (!is_started) {
        MPI_Init(NULL, NULL);
    }
    mpj_t *device = g_new(mpj_t, 1);
    *device = (mpj_t){.started_mpi = !is_started,
                      .pending = g_array_new(FALSE, FALSE, sizeof(pending_t))};
    MPI_Comm_dup(MPI_COMM_WORLD, &device->comm);
    MPI_Comm_set_errhandler(device->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(device->comm, rank);
    MPI_Comm_size(device->comm, ranks);
    return device;
}

void mpj_close(mpj_t *device)
{
    MPI_Comm_free(&device->comm);
    if (device->started_mpi) {
        MPI_Finalize();
    }
    g_array_unref(device->pending);
    g_free(device);
}

double mpj_time(void)
{
    return MPI_Wtime();
}

void mpj_choose_sides(int ranks, int dimensions, int *sides)
{
    MPI_Dims_create(ranks, dimensions, sides);
}

void mpj_sign(signature_t signature)
{
    own_device()->tag = (int)(signature.operation % (1U << OPERATION_BITS) << ARGUMENT_BITS |
                              signature.arguments % (1U << ARGUMENT_BITS));
}

static int count_of(size_t bytes, int peer)
{
    DEMAND(bytes <= INT_MAX,
           "a message with rank %d would have %zu bytes, but the most is 2 GiB; move the array in "
           "sections, or use more ranks",
           peer, bytes);
    return (int)bytes;
}

void mpj_send(int peer, const void *data, size_t bytes)
{
    const mpj_t *device = own_device();
    MPI_Request request = MPI_REQUEST_NULL;
    runtime_charge(COST_MESSAGE, 1);
    MPI_Isend(data, count_of(bytes, peer), MPI_BYTE, peer, device->tag, device->comm, &request);
    g_array_append_val(device->pending, ((pending_t){request, peer, NOT_A_RECEIVE}));
}

void mpj_receive(int peer, void *data, size_t bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(data, count_of(bytes, peer), MPI_BYTE, peer, MPI_ANY_TAG, own_device()->comm,
              &request);
    g_array_append_val(own_device()->pending, ((pending_t){request, peer, (int)bytes}));
}

static int checked_size(const MPI_Status *status, int peer)
{
    int tag = own_device()->tag;
    DEMAND(status->MPI_TAG >> ARGUMENT_BITS == tag >> ARGUMENT_BITS,
           "rank %d is in another operation; all of the active group must make the same calls in "
           "the same order",
           peer);
    DEMAND(status->MPI_TAG == tag,
           "rank %d gave other arguments; all of the active group must give the same", peer);
    int bytes = 0;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    return bytes;
}

void mpj_wait_oldest(void)
{
    mpj_t *device = own_device();
    pending_t pending = g_array_index(device->pending, pending_t, device->ended++);
    MPI_Status status;
    int code = MPI_Wait(&pending.request, &status);
    if (pending.bytes_due != NOT_A_RECEIVE) {
        DEMAND(checked_size(&status, pending.peer) == pending.bytes_due && code == MPI_SUCCESS,
               "rank %d sent another number of elements than was due; the copies of a replicated "
               "argument must agree",
               pending.peer);
        runtime_charge(COST_MESSAGE, 1);
    }
}

void mpj_wait(void)
{
    mpj_t *device = own_device();
    while (device->ended < device->pending->len) {
        mpj_wait_oldest();
    }
    g_array_set_size(device->pending, 0);
    device->ended = 0;
}

size_t mpj_probe(int peer)
{
    MPI_Status status;
    MPI_Probe(peer, MPI_ANY_TAG, own_device()->comm, &status);
    return (size_t)checked_size(&status, peer);
}
