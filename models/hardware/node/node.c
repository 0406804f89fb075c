#include "models/hardware/node/node.h"

void nodes_create(const params_t *params)
{
    g_autoptr(GHashTable) node_of_host = g_hash_table_new(NULL, NULL);
    nodes_t *nodes = job_self->nodes = g_new(nodes_t, 1);
    *nodes = (nodes_t){.params = params,
                       .first_ranks = g_new(int, (size_t)job_size()),
                       .positions = g_new(int, (size_t)job_size()),
                       .working_sets = g_new0(size_t, (size_t)job_size())};
    for (int rank = 0; rank < job_size(); rank++) {
        const host_t *host = job_rank(rank)->host;
        node_t *node = g_hash_table_lookup(node_of_host, host);
        if (node == NULL) {
            node = pool_keep(sizeof *node);
            *node = (node_t){host, nodes->count++, 0, g_array_new(FALSE, FALSE, sizeof(int))};
            g_hash_table_insert(node_of_host, (void *)host, node);
            nodes->first_ranks[node->number] = rank;
        }
        nodes->positions[rank] = node->ranks++;
        g_array_append_val(node->members, rank);
        job_rank(rank)->node = node;
    }
}

/* Benchmarks of a pair run on neighbouring cores, and those are what node.latency is fitted to. */
int socket_of_rank(int rank)
{
    const nodes_t *nodes = job_self->nodes;
    int ranks = node_of_rank(rank)->ranks;
    int sockets = (int)param_read(nodes->params, PARAM_NODE_SOCKETS);
    return ranks > 2 ? nodes->positions[rank] * sockets / ranks : 0;
}
