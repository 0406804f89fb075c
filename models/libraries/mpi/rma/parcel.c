#include "models/libraries/mpi/rma/window.h"

typedef struct parcel {
    device_request_t transfer;
    buffer_t buffer;
    bool is_send;
} parcel_t;

buffer_t parcel_copy(const void *bytes, size_t size)
{
    return (buffer_t){NULL, datatype_find(MPI_BYTE), size, true, g_memdup2(bytes, size)};
}

static void start(window_t *window, int rank, int tag, buffer_t buffer, bool is_send)
{
    const comm_t *comm = window->comm;
    parcel_t *parcel = g_new(parcel_t, 1);
    *parcel = (parcel_t){{.envelope = {comm->context, is_send ? comm->local->rank : rank, tag},
                          .data = buffer.bytes,
                          .capacity = buffer.size,
                          .target = group_world_rank(comm->local, rank)},
                         buffer,
                         is_send};
    g_queue_push_tail(&window->parcels, parcel);
    (is_send ? transfer_send : transfer_receive)(&parcel->transfer);
    parcels_collect(window, false);
}

void parcel_send(window_t *window, int rank, int tag, buffer_t buffer)
{
    start(window, rank, tag, buffer, true);
}

void parcel_receive(window_t *window, int rank, int tag, buffer_t buffer)
{
    start(window, rank, tag, buffer, false);
}

void parcel_send_order(window_t *window, int rank, const order_t *order)
{
    size_t bytes =
        offsetof(order_t, data) + (order->data_bytes <= ORDER_SHORT_DATA ? order->data_bytes : 0);
    parcel_send(window, rank, TAG_ORDER, parcel_copy(order, bytes));
}

void parcels_collect(window_t *window, bool wait)
{
    for (parcel_t *parcel; (parcel = g_queue_peek_head(&window->parcels)) != NULL;) {
        if (parcel->transfer.is_done) {
            g_queue_pop_head(&window->parcels);
            buffer_close(&parcel->buffer, parcel->is_send ? 0 : parcel->buffer.size);
            g_free(parcel);
        } else if (wait) {
            progress_await(&parcel->transfer, parcel->is_send, true);
            progress_wait();
            progress_await(NULL, false, false);
        } else {
            return;
        }
    }
}
