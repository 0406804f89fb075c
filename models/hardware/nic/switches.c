/*   every rank signals  ------>  combined in the switches  ------>  every rank is released
 *
 * From the last signal a barrier takes both NIC overheads, hardware.barrier_time, and the flight
 * time from the set's first member to its farthest. It takes no bandwidth. */
#include "models/hardware/nic/switches.h"

#include "models/hardware/node/node.h"

typedef struct barrier {
    int signals;
    double last_signal_at;
    port_message_t *releases[]; /* for each member */
} barrier_t;

_Static_assert(sizeof(barrier_name_t) == 4 * sizeof(int) + sizeof(uint64_t),
               "a name is compared as bytes, so it must have no padding");

/* Keyed by bytes; it frees both keys and values. */
static GHashTable *new_table(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 g_free);
}

static int find_farthest(rank_set_t set, int member)
{
    double longest = -1;
    int farthest = member;
    for (int i = 0; i < set.count; i++) {
        int other = rank_set_member(set, i);
        double flight = other != member ? port_flight_time(member, other) : -1;
        farthest = flight > longest ? other : farthest;
        longest = MAX(longest, flight);
    }
    return farthest;
}

int switches_farthest(rank_set_t set, int member)
{
    static GHashTable *known;
    known = known != NULL ? known : new_table();
    const int question[] = {set.first, set.stride, set.count, member};
    g_autoptr(GBytes) key = g_bytes_new(question, sizeof question);
    int *farthest = g_hash_table_lookup(known, key);
    if (farthest == NULL) {
        farthest = g_new(int, 1);
        *farthest = find_farthest(set, member);
        g_hash_table_insert(known, g_bytes_ref(key), farthest);
    }
    return *farthest;
}

/* A rank may signal ahead of the global clock, since nothing depends on the order of signals. */
void switches_enter_barrier(const params_t *params, barrier_name_t name, port_message_t *release)
{
    static GHashTable *open;
    open = open != NULL ? open : new_table();
    rank_set_t set = name.set;
    g_autoptr(GBytes) key = g_bytes_new(&name, sizeof name);
    barrier_t *barrier = g_hash_table_lookup(open, key);
    if (barrier == NULL) {
        barrier = g_malloc0(sizeof *barrier + (size_t)set.count * sizeof(port_message_t *));
        g_hash_table_insert(open, g_bytes_ref(key), barrier);
    }
    int farthest = switches_farthest(set, set.first);
    /* To every member, the barrier is a message between nodes if the set spans any. */
    release->source = ranks_share_node(rank_self(), set.first) ? farthest : set.first;
    net_charge_overhead(release->source, param_read(params, PARAM_NIC_SEND_OVERHEAD));
    barrier->releases[(rank_self() - set.first) / set.stride] = release;
    barrier->last_signal_at = MAX(barrier->last_signal_at, thread_self->clock);
    if (++barrier->signals < set.count) {
        return;
    }
    double time = barrier->last_signal_at + param_read(params, PARAM_HARDWARE_BARRIER_TIME) +
                  port_flight_time(set.first, farthest);
    for (int i = 0; i < set.count; i++) {
        port_deliver_at(rank_set_member(set, i), barrier->releases[i], time, false);
    }
    g_hash_table_remove(open, key);
}
