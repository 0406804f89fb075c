/* How one-sided calls reach their target. Each becomes an order, which a carrier takes there:
 *
 *   messages.c               over the device; the target serves it in an MPI call
 *   direct.c                 in a shared window; the origin's own CPU does the work
 *   offload_sim/one_sided.c  to the processor of mpi-offload
 *
 * A target serves each origin's orders in turn, so a reply shows that all before it are complete.
 */
#pragma once

#include "models/libraries/mpi/datatype/buffer.h"
#include "models/libraries/mpi/device.h"

typedef struct window window_t;

typedef enum order_kind {
    ORDER_ACCESS, /* reads the result, and then applies the operator to the data */
    ORDER_SWAP,   /* its data is the new value, and then the one to compare with */
    ORDER_FLUSH,
    ORDER_LOCK_SHARED,
    ORDER_LOCK_ALL, /* one rank's part of MPI_Win_lock_all */
    ORDER_LOCK_EXCLUSIVE,
    ORDER_UNLOCK,
    ORDER_COMPLETE
} order_kind_t;

typedef struct order {
    order_kind_t kind;
    bool wants_reply;
    MPI_Op op;
    char *address;    /* in the target's memory */
    datatype_t *type; /* stands for its description; order_apply() releases it */
    size_t data_bytes, result_bytes;
} order_t;

static inline bool order_moves_data(const order_t *order)
{
    return order->kind == ORDER_ACCESS || order->kind == ORDER_SWAP;
}

/* An order at its origin. It is over when all three transfers are done, as they are at first. */
typedef struct operation {
    order_t order;
    int target;            /* in the window */
    buffer_t data, result; /* both open */
    device_request_t order_send, data_send, reply;
    void *packet; /* the carrier's, which is freed with it */

    char operands[2 * sizeof(uint64_t)]; /* of a swap */
    struct operation **watcher;          /* a request's pointer to it */
} operation_t;

/* An order at its target, embedded in the carrier's own record. */
typedef struct errand {
    order_t order;
    window_t *window; /* the target's */
    int origin;       /* in the window */
    bool awaits_data;
    struct errand *next;
} errand_t;

typedef struct carrier {
    /* Called by the origin. */
    void (*send)(window_t *window, operation_t *operation);
    /* The errand's turn has come, and a lock that it asks for is granted. Takes it over. */
    void (*serve)(errand_t *errand);
    /* Called by each rank; they may be NULL. */
    void (*open)(window_t *window);
    void (*close)(window_t *window);
} carrier_t;

extern const carrier_t message_carrier, direct_carrier;

/* window.c: for a device that serves windows itself, in place of message_carrier. */
void windows_use_carrier(const carrier_t *carrier);

/* The errand that the operation will be at its target, which holds no data yet. */
errand_t errand_of(const window_t *window, const operation_t *operation);

/* target.c. These serve whatever can be served. The second is for when data has come. */
void target_accept(errand_t *errand);
void target_resume(window_t *window, int origin);

/* apply.c: does an order that moves data, in one step and free of charge. */
void order_apply(const errand_t *errand, const char *data, char *result);

/* What that costs, so ask first: the bytes that are gathered or scattered, and those combined. */
size_t order_scattered_bytes(const order_t *order);
size_t order_combined_bytes(const order_t *order);

/* Charges the running rank for both. */
void order_charge(const order_t *order);
