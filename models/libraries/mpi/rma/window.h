/* One-sided windows, as messages over the device. A target serves them in any MPI call, so their
 * progress is the device's.
 *
 *   origin                          target
 *   ORDER (with short data)  ---->  serves orders one at a time, in the order they came
 *   DATA, if long            ---->
 *                            <----  REPLY: the data of a get, or the end of a flush or unlock
 *                            <----  GRANT of a lock, or POSTED to open an access epoch
 *
 * A put costs one message, or two if it is long; a get, flush, lock or unlock one round trip. A
 * fence flushes the targets written to, then runs a barrier. */
#pragma once

#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/progress.h"
#include "models/libraries/mpi/datatype/buffer.h"
#include "models/libraries/mpi/datatype/op.h"

enum {
    TAG_ORDER,
    TAG_DATA,
    TAG_REPLY,
    TAG_GRANT,
    TAG_POSTED
};

enum {
    ORDER_SHORT_DATA = 1024
};

typedef enum order_kind {
    ORDER_UPDATE, /* put, get and accumulate, by its operator and whether it wants a reply */
    ORDER_SWAP,
    ORDER_FLUSH,
    ORDER_LOCK_SHARED,
    ORDER_LOCK_EXCLUSIVE,
    ORDER_UNLOCK,
    ORDER_COMPLETE
} order_kind_t;

typedef struct order {
    order_kind_t kind;
    bool wants_reply;
    MPI_Op op;
    int count;
    MPI_Aint displacement;
    datatype_t *type; /* stands for its description; the target releases it */
    size_t data_bytes;
    char data[ORDER_SHORT_DATA];
} order_t;

/* What an origin knows of a target. */
enum {
    TARGET_WRITTEN = 1, /* since the last flush */
    TARGET_LOCKED = 2,
    TARGET_LOCK_ASSUMED = 4, /* MPI_MODE_NOCHECK: the target was not asked */
    TARGET_STARTED = 8
};

typedef struct segment {
    char *base;
    MPI_Aint size;
    int unit;
} segment_t;

typedef struct window {
    comm_t *comm; /* its own */
    MPI_Errhandler errors;
    char *base;
    MPI_Aint size;
    int unit, flavor;
    size_t mapped_bytes; /* of a shared window, on its first rank: those of all the ranks */
    segment_t *segments; /* of a shared window: every rank's */
    GArray *attached;    /* of a dynamic window: its segments */

    unsigned char *targets;
    bool is_fenced;
    GQueue transfers; /* transfers under way */

    task_t server;
    order_t order;
    device_request_t order_receive, data_receive;
    bool awaits_data;
    int readers; /* holders of the lock; -1 for an exclusive one */
    GQueue lock_waiters;
    int completions_due;
    bool is_exposed;
} window_t;

window_t *window_find(MPI_Win handle);
#define USE_WINDOW(name, handle) USE_HANDLE(window_t, name, window_find, HANDLE_WINDOW, handle)

/* transfers.c: transfers that finish by themselves. Each takes over the buffer, which is open. */
void window_send(window_t *window, int rank, int tag, buffer_t buffer);
void window_receive(window_t *window, int rank, int tag, buffer_t buffer);
void window_send_order(window_t *window, int rank, const order_t *order);

/* An open buffer with its own copy of the bytes. */
buffer_t buffer_of_copy(const void *bytes, size_t size);

/* Clears away those that have finished; with `wait`, all of them. */
void transfers_collect(window_t *window, bool wait);

/* server.c */
void server_start(window_t *window);
void server_stop(window_t *window);
