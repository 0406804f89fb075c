#include "models/hardware/node/node.h"

/* Which of `parts` equal parts of `whole` holds that position. */
static int part_of(int position, int whole, int parts)
{
    return (int)((int64_t)position * parts / whole);
}

static seat_t *nth_seat(const node_t *node, int position)
{
    return &job_self->nodes->seats[g_array_index(node->members, int, position)];
}

/* Seats rise with their positions, so those that share something are neighbours. */
static void count_neighbours(const node_t *node)
{
    for (int first = 0, end = 0; first < node->ranks; first = end) {
        while (end < node->ranks && nth_seat(node, end)->core == nth_seat(node, first)->core) {
            end++;
        }
        for (int position = first; position < end; position++) {
            nth_seat(node, position)->ranks_on_core = end - first;
            nth_seat(node, position)->first_on_core = g_array_index(node->members, int, first);
        }
    }
    for (int first = 0, end = 0; first < node->ranks; first = end) {
        while (end < node->ranks && nth_seat(node, end)->cache == nth_seat(node, first)->cache) {
            end++;
        }
        for (int position = first; position < end; position++) {
            nth_seat(node, position)->ranks_on_cache = end - first;
        }
    }
}

static void bind_ranks(const node_t *node)
{
    const nodes_t *nodes = job_self->nodes;
    /* Where hosts differ, the parameter is that of the smallest. */
    int cores = MAX(node->host->cores, (int)node_param(PARAM_NODE_CORES));
    bool is_packed = node_param(PARAM_NODE_BINDING) == BINDING_PACKED && node->ranks <= cores;
    param_mark(PARAM_NODE_CACHES);
    param_mark(PARAM_MEMORY_DOMAINS);
    for (int position = 0; position < node->ranks; position++) {
        seat_t *seat = nth_seat(node, position);
        seat->core = is_packed ? position : part_of(position, node->ranks, cores);
        seat->cache = part_of(seat->core, cores, nodes->caches);
        seat->domain = part_of(seat->cache, nodes->caches, nodes->domains);
        seat->socket = part_of(seat->core, cores, (int)node_param(PARAM_NODE_SOCKETS));
    }
}

void nodes_create(const params_t *params)
{
    g_autoptr(GHashTable) node_of_host = g_hash_table_new(NULL, NULL);
    int domains = (int)params->values[PARAM_MEMORY_DOMAINS];
    nodes_t *nodes = job_self->nodes = g_new(nodes_t, 1);
    *nodes = (nodes_t){.params = params,
                       .caches = MAX(domains, (int)params->values[PARAM_NODE_CACHES]),
                       .domains = domains,
                       .first_ranks = g_new(int, (size_t)job_size()),
                       .seats = g_new0(seat_t, (size_t)job_size())};
    for (int rank = 0; rank < job_size(); rank++) {
        const host_t *host = job_rank(rank)->host;
        node_t *node = g_hash_table_lookup(node_of_host, host);
        if (node == NULL) {
            node = pool_keep(sizeof *node);
            *node = (node_t){host, nodes->count++, 0, g_array_new(FALSE, FALSE, sizeof(int))};
            g_hash_table_insert(node_of_host, (void *)host, node);
            nodes->first_ranks[node->number] = rank;
        }
        node->ranks++;
        g_array_append_val(node->members, rank);
        job_rank(rank)->node = node;
    }
    for (int number = 0; number < nodes->count; number++) {
        const node_t *node = node_of_rank(nodes->first_ranks[number]);
        if (node->ranks > 1) {
            bind_ranks(node);
        }
        count_neighbours(node);
    }
}

double node_latency_between(int a, int b)
{
    const seat_t *one = seat_of_rank(a);
    const seat_t *other = seat_of_rank(b);
    return node_param(PARAM_NODE_LATENCY) +
           (one->cache != other->cache ? node_param(PARAM_NODE_CACHE_LATENCY) : 0) +
           (one->domain != other->domain ? node_param(PARAM_NODE_DOMAIN_LATENCY) : 0) +
           (one->socket != other->socket ? node_param(PARAM_NODE_SOCKET_LATENCY) : 0);
}
