/* Orders in a shared window, which need nothing of their target. With l the latency between the two
 * cores, an access takes its origin l and a copy, and a lock or an unlock l. */
#include "models/hardware/node/memory.h"
#include "models/libraries/mpi/rma/window.h"

typedef struct signal {
    errand_t errand;
    event_t arrival;
    device_request_t *reply; /* NULL if none is wanted */
} signal_t;

static void on_arrival(event_t *event)
{
    target_accept(&CONTAINER_OF(event, signal_t, arrival)->errand);
}

static void send_order(window_t *window, operation_t *operation)
{
    const order_t *order = &operation->order;
    errand_t errand = errand_of(window, operation);
    double latency =
        node_latency_between(rank_self(), window_world_rank(window, operation->target));
    if (order_moves_data(order)) {
        thread_advance(latency);
        memory_charge_copy(order->data_bytes + order->result_bytes);
        order_charge(order);
        thread_sync();
        order_apply(&errand, operation->data.bytes, operation->result.bytes);
    } else if (order->kind != ORDER_FLUSH) {
        signal_t *signal = g_new(signal_t, 1);
        *signal = (signal_t){errand, {on_arrival}, order->wants_reply ? &operation->reply : NULL};
        operation->reply.is_done = !order->wants_reply;
        events_schedule(&signal->arrival, thread_self->clock + latency);
    }
}

static void serve(errand_t *errand)
{
    g_autofree signal_t *signal = CONTAINER_OF(errand, signal_t, errand);
    int waiter = window_rank(errand->window);
    if (signal->reply != NULL) {
        signal->reply->is_done = true;
        waiter = errand->origin;
    }
    thread_notify(rank_thread(window_world_rank(errand->window, waiter)));
}

const carrier_t direct_carrier = {send_order, serve, NULL, NULL};
