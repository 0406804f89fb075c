/* A message between nodes:
 *
 *   CPU: nic.send_overhead
 *     -> NIC takes it (one each 1 / nic.message_rate; a DMA holds it for dma.startup)
 *     -> bus.latency + nic.latency -> fabric: DMA, bus, NIC, links, NIC, bus
 *     -> NIC takes it (one each 1 / nic.message_rate) -> nic.latency + bus.latency -> inbox
 *   CPU: nic.recv_overhead
 *
 * Alone, n bytes take: both overheads + 2 (bus.latency + nic.latency) + link latencies
 * + (n + nic.header) / least bandwidth, and a DMA dma.startup more. An acknowledgement takes
 * the same latencies back and no bandwidth. Within a node: node.latency + n / node.bandwidth. */
#include "models/nic/nic.h"

#include "models/engine/blank.h"
#include "models/nic/node.h"

enum {
    LANE_BITS = 2
};

typedef struct port {
    nic_queue_t inbox;
    size_t queued; /* sends that have not departed */
    bool awaits_arrival, awaits_room;
} port_t;

static struct {
    port_t *ports;
    double send_overhead, receive_overhead;
    double gap, dma_startup;
    double crossing; /* from memory to the wire, or back */
    double copy_byte_time;
    size_t header_bytes, queue_depth;
} nic;

static nic_message_t *message_of(event_t *event)
{
    return CONTAINER_OF(event, nic_message_t, transfer.event);
}

static void continue_at(nic_message_t *message, void (*step)(event_t *), double time)
{
    message->transfer.event.fire = step;
    events_schedule(&message->transfer.event, time);
}

void nic_queue_push(nic_queue_t *queue, nic_message_t *message)
{
    message->next = NULL;
    *(queue->first != NULL ? &queue->last->next : &queue->first) = message;
    queue->last = message;
}

nic_message_t *nic_queue_pop(nic_queue_t *queue)
{
    nic_message_t *message = queue->first;
    queue->first = message != NULL ? message->next : NULL;
    return message;
}

void nic_deliver(int rank, nic_message_t *message)
{
    nic_queue_push(&nic.ports[rank].inbox, message);
    if (nic.ports[rank].awaits_arrival) {
        process_wake(engine_process(rank));
    }
}

static void on_delivered(event_t *event)
{
    nic_message_t *message = message_of(event);
    if (message->handlers != NULL) {
        message->handlers->arrived(message);
    } else {
        nic_deliver(message->target, message);
    }
}

void nic_deliver_at(int rank, nic_message_t *message, double time, bool is_local)
{
    message->target = rank;
    message->is_local = is_local;
    continue_at(message, on_delivered, time);
}

static void on_reached_nic(event_t *event)
{
    nic_message_t *message = message_of(event);
    node_hardware_t *node = node_of_rank(message->target);
    double start = MAX(events_now, node->next_receive_at);
    node->next_receive_at = start + nic.gap;
    continue_at(message, on_delivered, start + nic.crossing);
}

static uint64_t channel_of(int source, int target, nic_lane_t lane)
{
    return (uint64_t)source << 32 | (uint64_t)target << LANE_BITS | lane;
}

static void build_path(uint64_t channel, path_t *path)
{
    nodes_build_path((int)(channel >> 32), (int)((uint32_t)channel >> LANE_BITS),
                     channel % (1 << LANE_BITS) == LANE_DMA, path);
}

double nic_flight_time(int source, int target)
{
    return fabric_latency(channel_of(source, target, LANE_PACKET)) +
           (node_of_rank(source) == node_of_rank(target) ? 0 : 2 * nic.crossing);
}

static void on_injected(event_t *event)
{
    nic_message_t *message = message_of(event);
    bool skips_nic = message->is_local || nic.gap + nic.crossing == 0;
    event->fire = skips_nic ? on_delivered : on_reached_nic;
    message->way_back = fabric_send(channel_of(message->source, message->target, message->lane),
                                    &message->transfer) +
                        (message->is_local ? 0 : 2 * nic.crossing);
}

static void on_posted(event_t *event)
{
    nic_message_t *message = message_of(event);
    node_hardware_t *node = node_of_rank(message->source);
    double start = MAX(events_now, node->next_send_at);
    double startup = message->is_dma ? nic.dma_startup : 0;
    node->next_send_at = start + MAX(nic.gap, startup);
    continue_at(message, on_injected, start + startup + nic.crossing);
}

static void on_departed(transfer_t *transfer)
{
    nic_message_t *message = CONTAINER_OF(transfer, nic_message_t, transfer);
    if (message->takes_room) {
        nic.ports[message->source].queued--;
        if (nic.ports[message->source].awaits_room) {
            process_wake(engine_process(message->source));
        }
    }
    if (message->handlers != NULL && message->handlers->departed != NULL) {
        message->handlers->departed(message);
    }
}

void nic_init(const params_t *params)
{
    static const fabric_client_t client = {build_path, on_departed};
    const double *values = params->values;
    nic.ports = g_new0(port_t, (size_t)engine_ranks());
    nic.send_overhead = values[PARAM_NIC_SEND_OVERHEAD];
    nic.receive_overhead = values[PARAM_NIC_RECV_OVERHEAD];
    nic.gap = 1 / values[PARAM_NIC_MESSAGE_RATE];
    nic.dma_startup = values[PARAM_DMA_STARTUP];
    nic.crossing = values[PARAM_BUS_LATENCY] + values[PARAM_NIC_LATENCY];
    nic.copy_byte_time = 1 / values[PARAM_NODE_COPY_BANDWIDTH];
    nic.header_bytes = (size_t)values[PARAM_NIC_HEADER];
    nic.queue_depth = (size_t)values[PARAM_NIC_QUEUE_DEPTH];
    nodes_init(params);
    fabric_init(params, &client);
}

nic_message_t *nic_message_new(size_t payload_bytes)
{
    nic_message_t *message = g_malloc(sizeof *message + payload_bytes);
    message->length = payload_bytes;
    message->handlers = NULL;
    message->lane = LANE_PACKET;
    message->is_dma = false;
    return message;
}

void nic_message_free(nic_message_t *message)
{
    g_free(message);
}

void nic_relay(int source, int target, nic_message_t *message, double time)
{
    message->source = source;
    message->target = target;
    message->takes_room = false;
    message->is_local = node_of_rank(source) == node_of_rank(target);
    message->transfer.bytes = message->length + (message->is_local ? 0 : nic.header_bytes);
    message->transfer.ends_with_full_chunk =
        message->handlers != NULL && message->handlers->departed != NULL;
    params_mark(message->is_dma && !message->is_local ? NEEDS_DMA : 0);
    bool skips_nic = message->is_local || nic.gap + nic.dma_startup + nic.crossing == 0;
    continue_at(message, skips_nic ? on_injected : on_posted, time);
}

void nic_send(int target, nic_message_t *message)
{
    process_t *self = process_self;
    port_t *port = &nic.ports[self->rank];
    /* The count may be stale, but only too high, and waking moves the clock no later than the
     * departure that made room. */
    while (port->queued >= nic.queue_depth) {
        port->awaits_room = true;
        process_block();
        port->awaits_room = false;
    }
    port->queued++;
    params_mark(NEEDS_SEND_QUEUE);
    process_advance(node_of_rank(self->rank) == node_of_rank(target) ? 0 : nic.send_overhead);
    nic_relay(self->rank, target, message, self->clock);
    message->takes_room = true;
}

/* Whatever is in the inbox arrived before this rank's clock, so only an empty one needs the
 * global clock to catch up. */
nic_message_t *nic_receive(bool wait)
{
    port_t *port = &nic.ports[process_self->rank];
    if (port->inbox.first == NULL && wait) {
        port->awaits_arrival = true;
        process_await_news();
        port->awaits_arrival = false;
    } else if (port->inbox.first == NULL) {
        process_sync();
    }
    nic_message_t *message = nic_queue_pop(&port->inbox);
    if (message != NULL) {
        process_advance(message->is_local ? 0 : nic.receive_overhead);
    }
    return message;
}

void nic_charge_copy(size_t bytes)
{
    process_advance((double)bytes * nic.copy_byte_time);
}

void nic_copy(void *to, const void *from, size_t bytes)
{
    payload_move(to, from, bytes);
    nic_charge_copy(bytes);
}
