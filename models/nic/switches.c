/*   every rank signals  ------>  combined in the switches  ------>  every rank is released
 *
 * From the last signal a barrier takes both NIC overheads, hardware.barrier_time, and the flight
 * time from the set's first member to its farthest. It takes no bandwidth. */
#include "models/nic/switches.h"

#include <string.h>

typedef struct tree {
    rank_set_t set;
    nic_message_t **releases; /* for each member */
    int signal_count;
    double last_signal_at;
    int farthest_from[]; /* for each member; -1 until needed */
} tree_t;

static guint hash_set(const void *key)
{
    const rank_set_t *set = key;
    return ((guint)set->first * 8191 + (guint)set->stride) * 8191 + (guint)set->count;
}

static gboolean are_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(rank_set_t)) == 0;
}

static tree_t *tree_of(rank_set_t set)
{
    static GHashTable *trees;
    if (trees == NULL) {
        trees = g_hash_table_new(hash_set, are_equal);
    }
    tree_t *tree = g_hash_table_lookup(trees, &set);
    if (tree == NULL) {
        tree = g_malloc(sizeof *tree + (size_t)set.count * sizeof(int));
        *tree = (tree_t){.set = set, .releases = g_new(nic_message_t *, (size_t)set.count)};
        memset(tree->farthest_from, -1, (size_t)set.count * sizeof(int));
        g_hash_table_add(trees, tree); /* its set comes first, so it is its own key */
    }
    return tree;
}

int switches_farthest(rank_set_t set, int member)
{
    int *known = &tree_of(set)->farthest_from[(member - set.first) / set.stride];
    if (*known >= 0) {
        return *known;
    }
    double longest = -1;
    *known = member;
    for (int i = 0; i < set.count; i++) {
        int other = rank_set_member(set, i);
        double flight = other != member ? nic_flight_time(member, other) : -1;
        *known = flight > longest ? other : *known;
        longest = MAX(longest, flight);
    }
    return *known;
}

/* A rank may signal ahead of the global clock, since nothing depends on the order of signals. */
void switches_enter_barrier(const params_t *params, rank_set_t set, nic_message_t *release)
{
    tree_t *tree = tree_of(set);
    params_mark(NEEDS_MESSAGES | NEEDS_HARDWARE_BARRIER);
    process_advance(params->values[PARAM_NIC_SEND_OVERHEAD]);
    tree->releases[(process_self->rank - set.first) / set.stride] = release;
    tree->last_signal_at = MAX(tree->last_signal_at, process_self->clock);
    if (++tree->signal_count < set.count) {
        return;
    }
    double time = tree->last_signal_at + params->values[PARAM_HARDWARE_BARRIER_TIME] +
                  nic_flight_time(set.first, switches_farthest(set, set.first));
    tree->signal_count = 0;
    for (int i = 0; i < set.count; i++) {
        nic_deliver_at(rank_set_member(set, i), tree->releases[i], time, false);
    }
}
