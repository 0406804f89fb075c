/* Collectives in the switches, as on the T3E (barrier) and QsNet (barrier and broadcast).
 *
 *   barrier:    every PE signals  ------>  combined  ------>  every PE is released
 *               from the last signal: both NIC overheads + hardware.barrier_time
 *               + the flight time to the farthest PE
 *   multicast:  one put to the farthest PE, of which the switches hand the others a copy. Only that
 *               one path is booked. */
#include "models/shmem/remote_private.h"

#include "models/engine/blank.h"

#include <string.h>

typedef struct group {
    pe_set_t set;
    double flight_time;
    int arrived;
    unsigned long barriers;
    event_t release;
    int farthest_from[]; /* for each member; -1 until needed */
} group_t;

typedef struct multicast {
    pe_set_t set;
    bool increments;
    void *to[];
} multicast_t;

static int member(pe_set_t set, int position)
{
    return set.first + position * set.stride;
}

static int farthest(group_t *group, int pe)
{
    int *known = &group->farthest_from[(pe - group->set.first) / group->set.stride];
    if (*known < 0) {
        double longest = -1;
        *known = pe;
        for (int i = 0; i < group->set.count; i++) {
            int other = member(group->set, i);
            if (other != pe && nic_flight_time(pe, other) > longest) {
                longest = nic_flight_time(pe, other);
                *known = other;
            }
        }
    }
    return *known;
}

static void on_release(event_t *event)
{
    group_t *group = CONTAINER_OF(event, group_t, release);
    group->barriers++;
    for (int i = 0; i < group->set.count; i++) {
        process_wake(engine_process(member(group->set, i)));
    }
}

static group_t *group_of(pe_set_t set)
{
    static GHashTable *groups;
    if (groups == NULL) {
        groups = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }
    g_autoptr(GBytes) key = g_bytes_new(&set, sizeof set);
    group_t *group = g_hash_table_lookup(groups, key);
    if (group == NULL) {
        group = g_malloc(sizeof *group + (size_t)set.count * sizeof(int));
        *group = (group_t){.set = set, .release = {on_release}};
        memset(group->farthest_from, -1, (size_t)set.count * sizeof(int));
        group->flight_time = nic_flight_time(set.first, farthest(group, set.first));
        g_hash_table_insert(groups, g_steal_pointer(&key), group);
    }
    return group;
}

bool remote_has_barrier(void)
{
    params_mark(NEEDS_SHMEM_COLLECTIVE);
    return remote_params->values[PARAM_HARDWARE_BARRIER] != 0;
}

void remote_barrier(pe_set_t set)
{
    const double *values = remote_params->values;
    if (set.count == 1) {
        return;
    }
    params_mark(NEEDS_MESSAGES | NEEDS_HARDWARE_BARRIER);
    group_t *group = group_of(set);
    process_advance(values[PARAM_NIC_SEND_OVERHEAD]);
    process_sync();
    unsigned long barrier = group->barriers;
    if (++group->arrived == set.count) {
        group->arrived = 0;
        events_schedule(&group->release, process_self->clock + group->flight_time +
                                             values[PARAM_HARDWARE_BARRIER_TIME]);
    }
    while (group->barriers == barrier) {
        process_block();
    }
    process_advance(values[PARAM_NIC_RECV_OVERHEAD]);
}

bool remote_has_multicast(pe_set_t set)
{
    params_mark(NEEDS_SHMEM_COLLECTIVE);
    return remote_params->values[PARAM_HARDWARE_BROADCAST] != 0 && set.stride == 1 && set.count > 1;
}

static void land_everywhere(nic_message_t *message)
{
    g_autofree multicast_t *multicast = remote_where(message);
    for (int i = 0; i < multicast->set.count; i++) {
        void *to = multicast->to[i];
        if (to != NULL) {
            long sum = multicast->increments ? *(long *)to + 1 : 0;
            remote_land(message, member(multicast->set, i), to,
                        multicast->increments ? (void *)&sum : message->payload);
        }
    }
}

static void send_multicast(pe_set_t set, void *const *to, nic_message_t *message, bool increments)
{
    multicast_t *multicast = g_malloc(sizeof *multicast + (size_t)set.count * sizeof *to);
    *multicast = (multicast_t){set, increments};
    memcpy(multicast->to, to, (size_t)set.count * sizeof *to);
    params_mark(NEEDS_MESSAGES);
    remote_send_put(farthest(group_of(set), process_self->rank), message, land_everywhere,
                    multicast);
}

void remote_multicast(pe_set_t set, void *const *to, const void *from, size_t bytes)
{
    nic_message_t *message = nic_message_new(bytes);
    payload_move(message->payload, from, bytes);
    send_multicast(set, to, message, false);
}

void remote_multicast_increment(pe_set_t set, void *const *words)
{
    send_multicast(set, words, nic_message_new(sizeof(long)), true);
}
