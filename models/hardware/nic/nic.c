/* A message between nodes:
 *
 *   CPU: nic.send_overhead
 *     -> NIC takes it (one each 1 / nic.message_rate; a DMA holds it for dma.startup)
 *     -> lead: nic.fetch_time, and nic.pipeline bytes at nic.pipeline_bandwidth
 *     -> bus.latency + nic.latency -> fabric: DMA, bus, NIC, links, NIC, bus
 *     -> NIC takes it (one each 1 / nic.message_rate) -> nic.latency + bus.latency -> inbox
 *   CPU: nic.recv_overhead
 *
 * Alone, n bytes take: both overheads + lead + 2 (bus.latency + nic.latency) + link latencies
 * + (n + nic.header) / least bandwidth, and a DMA dma.startup more. An acknowledgement takes
 * the same latencies back and no bandwidth. Within a node: node.latency + n / node.bandwidth. */
#include "models/hardware/nic/nic.h"

#include "models/engine/trace.h"
#include "models/engine/waits.h"
#include "models/hardware/nic/traffic.h"
#include "models/hardware/node/blank.h"
#include "models/hardware/node/memory.h"
#include "models/hardware/node/node.h"

#include <math.h>

enum {
    LANE_BITS = 2
};

typedef struct port {
    _Alignas(CACHE_LINE_BYTES) nic_queue_t inbox;
    size_t queued; /* sends that have not departed */
    bool awaits_arrival, awaits_room;
    double alone_until;             /* when its bytes would all have left, with no other rank's */
    double injected_at[LANE_COUNT]; /* of its last message, which the next must not overtake */
    double copying_until;           /* when it will have copied what is coming from its node */
} port_t;

static struct {
    port_t *ports;
    double send_overhead, receive_overhead;
    double gap, dma_startup;
    double crossing; /* from memory to the wire, or back */
    double copy_byte_time;
    double fetch_time, pipeline_byte_time, pipeline_bytes;
    double cache_bytes, uncached_byte_time; /* the latter on top of copy_byte_time */
    size_t header_bytes, queue_depth, inline_limit;
    bool takes_no_time, has_caches;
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
        thread_wake(rank_thread(rank));
    }
}

static void update_waits(const nic_message_t *message, int more, double due)
{
    waits_update(rank_thread(message->source), more, due);
    waits_update(rank_thread(message->target), more, due);
}

static void end_journey(nic_message_t *message)
{
    message->is_under_way = false;
    update_waits(message, -1, 0);
    if (traffic_record != NULL) {
        traffic_count_packet(message->source, message->target, message->length);
    }
    if (trace_is_on) {
        trace_message(message->source, message->target, message->length, message->sent_at);
    }
}

HOT static void on_delivered(event_t *event)
{
    nic_message_t *message = message_of(event);
    if (message->is_under_way) {
        end_journey(message);
    }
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
    if (thread_self == NULL) {
        waits_update(rank_thread(rank), 0, time); /* an acknowledgement is a transfer too */
    }
    continue_at(message, on_delivered, time);
}

HOT static void on_reached_nic(event_t *event)
{
    nic_message_t *message = message_of(event);
    node_hardware_t *node = node_of_rank(message->target);
    double start = MAX(events_now, node->next_receive_at);
    node->next_receive_at = start + nic.gap;
    node->time_receiving += nic.gap;
    continue_at(message, on_delivered, start + nic.crossing);
}

uint64_t nic_channel(int source, int target, nic_lane_t lane)
{
    return (uint64_t)source << 32 | (uint64_t)target << LANE_BITS | lane;
}

static void build_path(uint64_t channel, path_t *path)
{
    nic_lane_t lane = (nic_lane_t)(channel % (1 << LANE_BITS));
    if (lane == LANE_MEMORY) {
        nodes_build_memory_path((int)(channel >> 32), path);
    } else {
        nodes_build_path((int)(channel >> 32), (int)((uint32_t)channel >> LANE_BITS),
                         lane == LANE_DMA, path);
    }
}

double nic_flight_time(int source, int target)
{
    return fabric_passage(nic_channel(source, target, LANE_PACKET)).latency +
           (ranks_share_node(source, target) ? 0 : 2 * nic.crossing);
}

/* When a message that is taken up at `start` is injected. */
static double add_lead(double start, const nic_message_t *message)
{
    double length = (double)message->length;
    if (message->is_local) {
        /* The fabric charges the copier for the load on memory, which a cache makes less. */
        double unseen = length - (double)message->transfer.bytes;
        return message->lane != LANE_DMA
                   ? start
                   : start + unseen * nic.copy_byte_time +
                         MAX(0, length - nic.cache_bytes) * nic.uncached_byte_time;
    }
    return start + (message->is_dma ? nic.dma_startup : 0) + nic.crossing +
           (message->length > nic.inline_limit ? nic.fetch_time : 0) +
           MIN(length, nic.pipeline_bytes) * nic.pipeline_byte_time;
}

HOT static void on_injected(event_t *event)
{
    nic_message_t *message = message_of(event);
    port_t *port = &nic.ports[message->source];
    double crossing = message->is_local ? 0 : nic.crossing;
    event->fire = message->is_local || nic.gap + crossing == 0 ? on_delivered : on_reached_nic;
    passage_t passage = fabric_send(nic_channel(message->source, message->target, message->lane),
                                    &message->transfer);
    message->way_back = passage.latency + 2 * crossing;

    port->alone_until = MAX(port->alone_until, add_lead(message->sent_at, message)) +
                        (double)message->transfer.bytes * passage.byte_time;
    update_waits(message, !message->is_under_way, port->alone_until + passage.latency + crossing);
    message->is_under_way = true;
}

static double take_turn_at_nic(const nic_message_t *message)
{
    node_hardware_t *node = node_of_rank(message->source);
    double *injected_at = &nic.ports[message->source].injected_at[message->lane];
    double start = MAX(events_now, node->next_send_at);
    double held = MAX(nic.gap, message->is_dma ? nic.dma_startup : 0);
    node->next_send_at = start + held;
    node->time_sending += held;
    return *injected_at = MAX(*injected_at, add_lead(start, message));
}

static double take_turn_at_copying(const nic_message_t *message)
{
    double *until = &nic.ports[message->target].copying_until;
    double injected_at = add_lead(MAX(*until, events_now), message);
    *until = injected_at + (double)message->transfer.bytes * nic.copy_byte_time;
    return injected_at;
}

HOT static void on_posted(event_t *event)
{
    nic_message_t *message = message_of(event);
    message->is_under_way = true;
    update_waits(message, 1, add_lead(events_now, message));
    continue_at(message, on_injected,
                (message->is_local ? take_turn_at_copying : take_turn_at_nic)(message));
}

static void on_departed(transfer_t *transfer)
{
    nic_message_t *message = CONTAINER_OF(transfer, nic_message_t, transfer);
    if (message->takes_room) {
        nic.ports[message->source].queued--;
        if (nic.ports[message->source].awaits_room) {
            thread_wake(rank_thread(message->source));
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
    double latency_factor = values[PARAM_NET_LATENCY];
    nic.ports = job_rank_array(sizeof(port_t));
    nic.send_overhead = values[PARAM_NIC_SEND_OVERHEAD] * latency_factor;
    nic.receive_overhead = values[PARAM_NIC_RECV_OVERHEAD];
    nic.gap = latency_factor / values[PARAM_NIC_MESSAGE_RATE];
    nic.dma_startup = values[PARAM_DMA_STARTUP] * latency_factor;
    nic.crossing = (values[PARAM_BUS_LATENCY] + values[PARAM_NIC_LATENCY]) * latency_factor;
    nic.copy_byte_time = 1 / values[PARAM_NODE_COPY_BANDWIDTH];
    nic.header_bytes = (size_t)values[PARAM_NIC_HEADER];
    nic.queue_depth = (size_t)values[PARAM_NIC_QUEUE_DEPTH];
    nic.inline_limit = (size_t)values[PARAM_NIC_INLINE_LIMIT];
    nic.fetch_time = values[PARAM_NIC_FETCH_TIME] * latency_factor;
    nic.pipeline_bytes = values[PARAM_NIC_PIPELINE];
    nic.pipeline_byte_time =
        1 / (values[PARAM_NIC_PIPELINE_BANDWIDTH] * values[PARAM_NET_BANDWIDTH]);
    nic.cache_bytes = values[PARAM_NODE_CACHE];
    nic.uncached_byte_time = MAX(0, 1 / values[PARAM_NODE_UNCACHED_BANDWIDTH] - nic.copy_byte_time);
    nic.has_caches = !isinf(nic.cache_bytes) || values[PARAM_NODE_CACHE_SPEEDUP] > 1;
    nic.takes_no_time = nic.gap + nic.dma_startup + nic.crossing + nic.fetch_time +
                            nic.pipeline_bytes * nic.pipeline_byte_time ==
                        0;
    params_mark(nic.fetch_time > 0 ? NEEDS_REMOTE_MEMORY : 0);
    fabric_init(params, &client);
    nodes_init(params);
    net_factors_init(params);
    memory_init(params);
}

nic_message_t *nic_message_new(size_t payload_bytes)
{
    nic_message_t *message = pool_take(sizeof *message + payload_bytes);
    message->allocated = sizeof *message + payload_bytes;
    message->length = payload_bytes;
    message->handlers = NULL;
    message->source = PEER_UNKNOWN;
    message->lane = LANE_PACKET;
    message->is_dma = message->takes_room = message->is_under_way = false;
    return message;
}

void nic_message_free(nic_message_t *message)
{
    pool_give(message, message->allocated);
}

void nic_relay(int source, int target, nic_message_t *message, double time)
{
    message->source = source;
    message->target = target;
    message->takes_room = false;
    message->is_local = ranks_share_node(source, target);
    message->sent_at = time;
    message->transfer.bytes = message->is_local
                                  ? memory_load_of(source, message->length, message->is_dma)
                                  : message->length + nic.header_bytes;
    message->transfer.ends_with_full_chunk =
        message->handlers != NULL && message->handlers->departed != NULL;
    params_mark(message->is_dma && !message->is_local ? NEEDS_DMA : 0);
    bool has_no_lead =
        message->is_local ? message->lane != LANE_DMA || !nic.has_caches : nic.takes_no_time;
    fabric_expect(nic_channel(source, target, message->lane));
    continue_at(message, has_no_lead ? on_injected : on_posted, time);
}

void nic_send(int target, nic_message_t *message)
{
    thread_t *self = thread_self;
    port_t *port = &nic.ports[self->rank];
    /* The count may be stale, but only too high, and waking moves the clock no later than the
     * departure that made room. */
    while (port->queued >= nic.queue_depth) {
        port->awaits_room = true;
        thread_block();
        port->awaits_room = false;
    }
    port->queued++;
    params_mark(NEEDS_SEND_QUEUE);
    thread_advance(ranks_share_node(self->rank, target) ? 0 : nic.send_overhead);
    nic_relay(self->rank, target, message, self->clock);
    message->takes_room = true;
}

/* Whatever is in the inbox arrived before this rank's clock, so only an empty one needs the
 * global clock to catch up. */
nic_message_t *nic_receive(bool wait)
{
    port_t *port = &nic.ports[rank_self()];
    if (port->inbox.first == NULL && wait) {
        port->awaits_arrival = true;
        thread_await_event();
        port->awaits_arrival = false;
    } else if (port->inbox.first == NULL) {
        thread_sync();
    }
    nic_message_t *message = nic_queue_pop(&port->inbox);
    if (message != NULL) {
        net_charge_overhead(message->source, message->is_local ? 0 : nic.receive_overhead);
    }
    return message;
}

void nic_charge_copy(size_t bytes)
{
    thread_advance((double)bytes * nic.copy_byte_time);
}

void nic_charge_message_copy(int peer, size_t bytes)
{
    thread_advance((double)bytes * nic.copy_byte_time /
                   net_factors_of(rank_self(), peer).bandwidth);
}

void nic_copy_message(int peer, void *to, const void *from, size_t bytes)
{
    payload_move(to, from, bytes);
    nic_charge_message_copy(peer, bytes);
}

void nic_copy(void *to, const void *from, size_t bytes)
{
    payload_move(to, from, bytes);
    nic_charge_copy(bytes);
}
