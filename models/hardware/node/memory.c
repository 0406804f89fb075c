/* Alone, a message of n bytes within a node takes node.latency + n / node.bandwidth.
 *
 * With node.traffic at messages, each message passes through node.bandwidth once. At copies, each
 * copy does:
 *
 *   a packet        twice: into shared memory, and out of it
 *   a long message  once
 *   a collective's  own copies once, and its reductions one and a half times
 *
 * While the buffers of all of a node's ranks fit in node.shared_cache, a copy takes only
 * 1 / node.cache_speedup of that. The others are taken to be doing what this rank does. */
#include "models/hardware/node/memory.h"

#include "models/engine/waits.h"
#include "models/hardware/node/blank.h"

#include <math.h>

enum {
    LEAST_USE = 256 /* less stays in the nearest cache */
};

static void route_message(void *owner, channel_id_t channel, route_builder_t *route)
{
    memory_t *memory = owner;
    route_add_stage(route, &memory->of_node[node_of_rank(channel.source)->number]);
    if (channel.lane == LANE_DMA) {
        route_add_stage(route, &memory->users[channel.target].copier);
        param_mark(PARAM_NODE_COPY_BANDWIDTH);
        param_mark(PARAM_NODE_CACHE);
    }
    if (socket_of_rank(channel.source) != socket_of_rank(channel.target)) {
        route->extra_latency += param_read(memory->params, PARAM_NODE_SOCKET_LATENCY);
    }
}

static void route_own_use(void *owner, channel_id_t channel, route_builder_t *route)
{
    stage_t *stage = &((memory_t *)owner)->of_node[node_of_rank(channel.source)->number];
    route_add_stage(route, stage);
    route->extra_latency -= stage->latency; /* that is a message's, from one CPU to another */
}

memory_t *memory_new(const params_t *params)
{
    memory_t *memory = g_new(memory_t, 1);
    *memory =
        (memory_t){.params = params,
                   .messages = fabric_new(params, route_message, memory),
                   .own_uses = fabric_new(params, route_own_use, memory),
                   .of_node = g_new(stage_t, (size_t)nodes_in_use()),
                   .users = g_new0(memory_user_t, (size_t)job_size()),
                   .counts_copies = param_read(params, PARAM_NODE_TRAFFIC) == NODE_TRAFFIC_COPIES,
                   .has_caches = param_read(params, PARAM_NODE_CACHE_SPEEDUP) > 1 ||
                                 !isinf(params->values[PARAM_NODE_CACHE])};
    for (int node = 0; node < nodes_in_use(); node++) {
        memory->of_node[node] = stage_make(param_read(params, PARAM_NODE_BANDWIDTH),
                                           param_read(params, PARAM_NODE_LATENCY), true);
    }
    for (int rank = 0; rank < job_size(); rank++) {
        memory->users[rank].copier = stage_make(params->values[PARAM_NODE_COPY_BANDWIDTH], 0, true);
    }
    return memory;
}

size_t memory_load_of(const memory_t *memory, int rank, size_t length, bool is_copied_once)
{
    if (!memory->counts_copies) {
        return length;
    }
    double in_use =
        (double)MAX(job_self->nodes->working_sets[rank], 2 * length) * node_of_rank(rank)->ranks;
    bool fits = in_use <= param_read(memory->params, PARAM_NODE_SHARED_CACHE);
    return (size_t)((double)length * (is_copied_once ? 1 : 2) /
                    (fits ? param_read(memory->params, PARAM_NODE_CACHE_SPEEDUP) : 1));
}

static double copy_byte_time(void)
{
    return 1 / param_read(job_self->nodes->params, PARAM_NODE_COPY_BANDWIDTH);
}

double memory_copy_ready_at(const memory_t *memory, double start, size_t length, size_t load)
{
    double uncached = MAX(0, (double)length - param_read(memory->params, PARAM_NODE_CACHE));
    double slower =
        1 / param_read(memory->params, PARAM_NODE_UNCACHED_BANDWIDTH) - copy_byte_time();
    return start + ((double)length - (double)load) * copy_byte_time() + uncached * MAX(0, slower);
}

double memory_take_turn(memory_t *memory, int target, size_t length, size_t load)
{
    double *until = &memory->users[target].copying_until;
    double ready_at = memory_copy_ready_at(memory, MAX(*until, events_now), length, load);
    *until = ready_at + memory_copy_time(load);
    return ready_at;
}

double memory_copy_time(size_t bytes)
{
    return (double)bytes * copy_byte_time();
}

void memory_charge_copy(size_t bytes)
{
    thread_advance(memory_copy_time(bytes));
}

void memory_copy(void *to, const void *from, size_t bytes)
{
    payload_move(to, from, bytes);
    memory_charge_copy(bytes);
}

void memory_set_working_set(size_t bytes)
{
    job_self->nodes->working_sets[rank_self()] = bytes;
}

static int rank_of_use(event_t *event)
{
    return (int)(CONTAINER_OF(event, memory_user_t, own_use.event) - job_memory()->users);
}

static void on_used(event_t *event)
{
    int rank = rank_of_use(event);
    waits_update(rank_thread(rank), -1, 0);
    job_memory()->users[rank].is_waiting = false;
    thread_wake(rank_thread(rank));
}

static void on_wanted(event_t *event)
{
    int rank = rank_of_use(event);
    waits_update(rank_thread(rank), 1, 0);
    event->fire = on_used;
    fabric_send(job_memory()->own_uses, (channel_id_t){rank, rank, LANE_PACKET},
                &job_memory()->users[rank].own_use);
}

void memory_start_use(size_t bytes)
{
    int rank = rank_self();
    if (bytes < LEAST_USE || node_of_rank(rank)->ranks == 1 || !job_memory()->counts_copies) {
        return;
    }
    memory_user_t *user = &job_memory()->users[rank];
    user->own_use = (transfer_t){.event = {on_wanted},
                                 .bytes = memory_load_of(job_memory(), rank, bytes, true)};
    user->is_waiting = true;
    events_schedule(&user->own_use.event, thread_self->clock);
}

void memory_finish_use(void)
{
    const memory_t *memory = job_self->nodes->memory;
    while (memory != NULL && memory->users[rank_self()].is_waiting) {
        thread_block();
    }
}
