/* The target's side of a window. */
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

static void await_order(window_t *window)
{
    window->order_receive =
        (device_request_t){.envelope = {window->comm->context, DEVICE_ANY, TAG_ORDER},
                           .data = &window->order,
                           .capacity = sizeof window->order,
                           .target = DEVICE_ANY};
    transfer_receive(&window->order_receive);
}

static int origin_of_order(const window_t *window)
{
    return window->order_receive.envelope.source;
}

static bool lies_within(segment_t segment, MPI_Aint first, MPI_Aint end)
{
    return first >= (MPI_Aint)segment.base && end <= (MPI_Aint)segment.base + segment.size;
}

/* The target cannot return an error to the origin's call, so this one ends the run. */
static buffer_t locate(const window_t *window)
{
    const order_t *order = &window->order;
    char *address = address_plus(window->base, order->displacement * window->unit);
    MPI_Aint reach = (order->count - 1) * datatype_extent(order->type);
    MPI_Aint first = (MPI_Aint)address + order->type->true_lb + MIN(0, reach);
    MPI_Aint end = (MPI_Aint)address + order->type->true_ub + MAX(0, reach);
    bool is_inside = lies_within((segment_t){window->base, window->size, 1}, first, end);
    for (guint i = 0; window->attached != NULL && i < window->attached->len; i++) {
        is_inside =
            is_inside || lies_within(g_array_index(window->attached, segment_t, i), first, end);
    }
    if (!is_inside) {
        engine_fail(1,
                    "rank %d: a one-sided access at displacement %ld is outside rank %d's window "
                    "of %ld bytes",
                    group_world_rank(window->comm->local, origin_of_order(window)),
                    order->displacement, rank_self(), window->size);
    }
    return buffer_of(address, order->count, order->type);
}

static void update(window_t *window, const char *data)
{
    const order_t *order = &window->order;
    buffer_t target = locate(window);
    bool is_put = order->op == MPI_REPLACE && !order->wants_reply;
    bool writes = order->op != MPI_NO_OP;
    buffer_open(&target, !is_put);
    if (order->wants_reply) {
        /* A copy, because a later order may change the window before the reply has gone. */
        window_send(window, origin_of_order(window), TAG_REPLY,
                    buffer_of_copy(target.bytes, target.size));
    }
    if (order->kind == ORDER_SWAP) {
        writes = memcmp(target.bytes, data + target.size, target.size) == 0;
    }
    if (writes) {
        reduction_apply(&(reduction_t){.op = order->op, .type = order->type}, data, target.bytes,
                        target.size);
    }
    buffer_close(&target, writes ? target.size : 0);
    datatype_release(order->type);
}

/* Waiters are served in order; each is its rank, doubled, plus one if it wants the lock alone. */
static void grant_locks(window_t *window)
{
    while (!g_queue_is_empty(&window->lock_waiters)) {
        int waiter = GPOINTER_TO_INT(g_queue_peek_head(&window->lock_waiters));
        if (waiter % 2 == 1 ? window->readers != 0 : window->readers < 0) {
            return;
        }
        window->readers = waiter % 2 == 1 ? -1 : window->readers + 1;
        g_queue_pop_head(&window->lock_waiters);
        window_send(window, waiter / 2, TAG_GRANT, buffer_of_copy(NULL, 0));
    }
}

static void serve(window_t *window)
{
    order_kind_t kind = window->order.kind;
    int origin = origin_of_order(window);
    if (kind == ORDER_UPDATE || kind == ORDER_SWAP) {
        update(window, window->awaits_data ? window->data_receive.data : window->order.data);
    } else if (kind == ORDER_COMPLETE) {
        window->completions_due--;
    } else if (kind == ORDER_LOCK_SHARED || kind == ORDER_LOCK_EXCLUSIVE) {
        g_queue_push_tail(&window->lock_waiters,
                          GINT_TO_POINTER(2 * origin + (kind == ORDER_LOCK_EXCLUSIVE)));
    } else {
        window->readers = kind == ORDER_UNLOCK ? MAX(0, window->readers - 1) : window->readers;
        window_send(window, origin, TAG_REPLY, buffer_of_copy(NULL, 0));
    }
    grant_locks(window);
}

static void await_data(window_t *window)
{
    window->awaits_data = true;
    window->data_receive =
        (device_request_t){.envelope = {window->comm->context, origin_of_order(window), TAG_DATA},
                           .data = g_malloc(window->order.data_bytes),
                           .capacity = window->order.data_bytes};
    transfer_receive(&window->data_receive);
}

static bool advance(task_t *task)
{
    window_t *window = CONTAINER_OF(task, window_t, server);
    while (window->order_receive.is_done && !window->order_receive.is_cancelled) {
        if (window->order.data_bytes > ORDER_SHORT_DATA && !window->awaits_data) {
            await_data(window);
        }
        if (window->awaits_data && !window->data_receive.is_done) {
            break;
        }
        serve(window);
        g_clear_pointer(&window->data_receive.data, g_free);
        window->awaits_data = false;
        await_order(window);
    }
    return window->order_receive.is_cancelled;
}

void server_start(window_t *window)
{
    window->server.advance = advance;
    await_order(window);
    task_start(&window->server);
}

void server_stop(window_t *window)
{
    mpi_job.device->cancel(mpi_self()->device, &window->order_receive, false);
    progress_until_done(&window->order_receive, false);
    task_stop(&window->server);
}
