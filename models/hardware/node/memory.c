/* With node.traffic at messages, each message within a node passes through node.bandwidth once.
 * At copies, each copy does:
 *
 *   a packet        twice: into shared memory, and out of it
 *   a long message  once
 *   a collective's  own copies once, and its reductions one and a half times
 *
 * While the buffers of all of a node's ranks fit in node.shared_cache, a copy takes only
 * 1 / node.cache_speedup of that. The others are taken to be doing what this rank does. */
#include "models/hardware/node/memory.h"

#include "models/engine/waits.h"
#include "models/hardware/nic/nic.h"
#include "models/hardware/node/node.h"

enum {
    LEAST_USE = 256 /* less stays in the nearest cache */
};

typedef struct user {
    size_t working_set;
    bool is_waiting;
} user_t;

static struct {
    user_t *users; /* NULL unless copies count */
    double cache_bytes, cache_speedup;
} memory;

void memory_init(const params_t *params)
{
    if (params->values[PARAM_NODE_TRAFFIC] == NODE_TRAFFIC_COPIES) {
        memory.users = g_new0(user_t, (size_t)job_size());
    }
    memory.cache_bytes = params->values[PARAM_NODE_SHARED_CACHE];
    memory.cache_speedup = params->values[PARAM_NODE_CACHE_SPEEDUP];
}

size_t memory_load_of(int rank, size_t bytes, bool is_copied_once)
{
    if (memory.users == NULL) {
        return bytes;
    }
    double in_use =
        (double)MAX(memory.users[rank].working_set, 2 * bytes) * node_of_rank(rank)->ranks;
    return (size_t)((double)bytes * (is_copied_once ? 1 : 2) /
                    (in_use <= memory.cache_bytes ? memory.cache_speedup : 1));
}

void memory_set_working_set(size_t bytes)
{
    if (memory.users != NULL) {
        memory.users[rank_self()].working_set = bytes;
    }
}

static void on_used(event_t *event)
{
    nic_message_t *use = CONTAINER_OF(event, nic_message_t, transfer.event);
    thread_t *thread = rank_thread(use->source);
    waits_update(thread, -1, 0);
    memory.users[use->source].is_waiting = false;
    nic_message_free(use);
    thread_wake(thread);
}

static void on_wanted(event_t *event)
{
    nic_message_t *use = CONTAINER_OF(event, nic_message_t, transfer.event);
    waits_update(rank_thread(use->source), 1, 0);
    event->fire = on_used;
    fabric_send(nic_channel(use->source, use->source, LANE_MEMORY), &use->transfer);
}

void memory_start_use(size_t bytes)
{
    int rank = rank_self();
    if (memory.users == NULL || bytes < LEAST_USE || node_of_rank(rank)->ranks == 1) {
        return;
    }
    nic_message_t *use = nic_message_new(0);
    use->source = rank;
    use->transfer = (transfer_t){.event = {on_wanted}, .bytes = memory_load_of(rank, bytes, true)};
    memory.users[rank].is_waiting = true;
    params_mark(NEEDS_NODE);
    events_schedule(&use->transfer.event, thread_self->clock);
}

void memory_finish_use(void)
{
    while (memory.users != NULL && memory.users[rank_self()].is_waiting) {
        thread_block();
    }
}
