#include "models/libraries/mpi/rma/window.h"

typedef struct pending {
    device_request_t transfer;
    buffer_t buffer;
    bool is_send;
} pending_t;

buffer_t buffer_of_copy(const void *bytes, size_t size)
{
    return (buffer_t){NULL, datatype_find(MPI_BYTE), size, true, g_memdup2(bytes, size)};
}

static void start(window_t *window, int rank, int tag, buffer_t buffer, bool is_send)
{
    const comm_t *comm = window->comm;
    pending_t *pending = g_new(pending_t, 1);
    *pending = (pending_t){{.envelope = {comm->context, is_send ? comm->local->rank : rank, tag},
                            .data = buffer.bytes,
                            .capacity = buffer.size,
                            .target = group_world_rank(comm->local, rank)},
                           buffer,
                           is_send};
    g_queue_push_tail(&window->transfers, pending);
    if (is_send) {
        transfer_send(&pending->transfer);
    } else {
        transfer_receive(&pending->transfer);
    }
    transfers_collect(window, false);
}

void window_send(window_t *window, int rank, int tag, buffer_t buffer)
{
    start(window, rank, tag, buffer, true);
}

void window_receive(window_t *window, int rank, int tag, buffer_t buffer)
{
    start(window, rank, tag, buffer, false);
}

void window_send_order(window_t *window, int rank, const order_t *order)
{
    size_t bytes =
        offsetof(order_t, data) + (order->data_bytes <= ORDER_SHORT_DATA ? order->data_bytes : 0);
    window_send(window, rank, TAG_ORDER, buffer_of_copy(order, bytes));
}

void transfers_collect(window_t *window, bool wait)
{
    for (pending_t *pending; (pending = g_queue_peek_head(&window->transfers)) != NULL;) {
        if (pending->transfer.is_done) {
            g_queue_pop_head(&window->transfers);
            buffer_close(&pending->buffer, pending->is_send ? 0 : pending->buffer.size);
            g_free(pending);
        } else if (wait) {
            progress_await(&pending->transfer, pending->is_send, true);
            progress_wait();
            progress_await(NULL, false, false);
        } else {
            return;
        }
    }
}
