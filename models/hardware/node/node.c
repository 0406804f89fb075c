#include "models/hardware/node/node.h"

static struct {
    node_hardware_t **node_of_rank;
    stage_t *copier_of_rank, *dma_of_rank;
    int *position_of_rank; /* on its node */
    int *first_ranks;
    int nodes, sockets;
    double added_latency, socket_latency;
} machine;

static node_hardware_t *new_node(const double *values, bridge_host_t *host)
{
    double factor = values[PARAM_NET_BANDWIDTH];
    node_hardware_t *node = pool_keep(sizeof *node);
    *node = (node_hardware_t){
        .host = host,
        .number = machine.nodes++,
        .members = g_array_new(FALSE, FALSE, sizeof(int)),
        .bus = stage_make(values[PARAM_BUS_BANDWIDTH] * factor, 0, true),
        .nic_out = stage_make(values[PARAM_NIC_BANDWIDTH] * factor, 0, true),
        .nic_in = stage_make(values[PARAM_NIC_BANDWIDTH] * factor, 0, true),
        .memory = stage_make(values[PARAM_NODE_BANDWIDTH], values[PARAM_NODE_LATENCY], true)};
    return node;
}

/* Without a slow.peer of its own, the route is to the last rank that is on another node. */
static void slow_a_link(const double *values)
{
    const node_hardware_t *node = node_of_rank((int)values[PARAM_SLOW_RANK]);
    const node_hardware_t *peer = node_of_rank((int)values[PARAM_SLOW_PEER]);
    for (int rank = job_size() - 1; peer == node && rank >= 0; rank--) {
        peer = node_of_rank(rank);
    }
    if (peer != node) {
        params_mark(NEEDS_SLOWING);
        links_slow(node->host, peer->host, (size_t)values[PARAM_SLOW_HOP], values[PARAM_SLOW_LINK]);
    }
}

void nodes_init(const params_t *params)
{
    const double *values = params->values;
    g_autoptr(GHashTable) node_of_host = g_hash_table_new(NULL, NULL);
    machine.node_of_rank = g_new(node_hardware_t *, (size_t)job_size());
    machine.copier_of_rank = g_new(stage_t, (size_t)job_size());
    machine.dma_of_rank = g_new(stage_t, (size_t)job_size());
    machine.position_of_rank = g_new(int, (size_t)job_size());
    machine.first_ranks = g_new(int, (size_t)job_size());
    machine.sockets = (int)values[PARAM_NODE_SOCKETS];
    machine.socket_latency = values[PARAM_NODE_SOCKET_LATENCY];
    machine.added_latency = values[PARAM_NET_ADDED_LATENCY];
    for (int rank = 0; rank < job_size(); rank++) {
        bridge_host_t *host = rank_thread(rank)->host;
        node_hardware_t *node = g_hash_table_lookup(node_of_host, host);
        if (node == NULL) {
            node = new_node(values, host);
            g_hash_table_insert(node_of_host, host, node);
            machine.first_ranks[node->number] = rank;
        }
        machine.position_of_rank[rank] = node->ranks++;
        g_array_append_val(node->members, rank);
        machine.node_of_rank[rank] = node;
        machine.copier_of_rank[rank] = stage_make(values[PARAM_NODE_COPY_BANDWIDTH], 0, true);
        machine.dma_of_rank[rank] =
            stage_make(values[PARAM_DMA_BANDWIDTH] * values[PARAM_NET_BANDWIDTH], 0, false);
    }
    if (values[PARAM_SLOW_LINK] != 1) {
        slow_a_link(values);
    }
}

int nodes_in_use(void)
{
    return machine.nodes;
}

node_hardware_t *node_of_rank(int rank)
{
    return machine.node_of_rank[rank];
}

const int *nodes_first_ranks(void)
{
    return machine.first_ranks;
}

size_t nodes_count_links(int source, int target)
{
    return ranks_share_node(source, target)
               ? 0
               : links_count(node_of_rank(source)->host, node_of_rank(target)->host);
}

/* Benchmarks of a pair run on neighbouring cores, and those are what node.latency is fitted to. */
static int socket_of(int rank)
{
    int ranks = node_of_rank(rank)->ranks;
    return ranks > 2 ? machine.position_of_rank[rank] * machine.sockets / ranks : 0;
}

void nodes_build_path(int source, int target, bool is_dma, path_t *path)
{
    node_hardware_t *from = node_of_rank(source);
    node_hardware_t *to = node_of_rank(target);
    if (from == to) {
        params_mark(NEEDS_NODE | (is_dma ? NEEDS_NODE_DMA : 0));
        path_add_stage(path, &from->memory);
        if (is_dma) {
            path_add_stage(path, &machine.copier_of_rank[target]);
        }
        if (socket_of(source) != socket_of(target)) {
            params_mark(NEEDS_OTHER_SOCKET);
            path->extra_latency += machine.socket_latency;
        }
        return;
    }
    params_mark(NEEDS_NETWORK | NEEDS_NIC_CALL | (is_dma ? NEEDS_MPI_DMA : 0));
    if (is_dma) {
        path_add_stage(path, &machine.dma_of_rank[source]);
    }
    path_add_stage(path, &from->bus);
    path_add_stage(path, &from->nic_out);
    path_add_route(path, from->host, to->host);
    path_add_stage(path, &to->nic_in);
    path_add_stage(path, &to->bus);
    path->extra_latency += machine.added_latency;
}

void nodes_build_memory_path(int rank, path_t *path)
{
    stage_t *memory = &node_of_rank(rank)->memory;
    path_add_stage(path, memory);
    path->extra_latency -= memory->latency; /* that is a message's, from one CPU to another */
}

static double busy_time(resource_kind_t kind, int rank)
{
    const node_hardware_t *node = node_of_rank(rank);
    const double times[RESOURCE_KINDS] = {[RESOURCE_NIC_OUT] = node->nic_out.busy,
                                          [RESOURCE_NIC_IN] = node->nic_in.busy,
                                          [RESOURCE_NIC_MESSAGES] =
                                              MAX(node->time_sending, node->time_receiving),
                                          [RESOURCE_BUS] = node->bus.busy,
                                          [RESOURCE_MEMORY] = node->memory.busy,
                                          [RESOURCE_DMA] = machine.dma_of_rank[rank].busy,
                                          [RESOURCE_COPIER] = machine.copier_of_rank[rank].busy};
    return times[kind];
}

double nodes_find_busiest(resource_kind_t kind, GString *name)
{
    if (kind == RESOURCE_LINK) {
        return links_find_busiest(name);
    }
    int busiest = 0;
    for (int rank = 1; rank < job_size(); rank++) {
        busiest = busy_time(kind, rank) > busy_time(kind, busiest) ? rank : busiest;
    }
    if (kind == RESOURCE_DMA || kind == RESOURCE_COPIER) {
        g_string_printf(name, "rank %d", busiest);
    } else {
        g_string_assign(name, bridge_host_name(node_of_rank(busiest)->host));
    }
    return busy_time(kind, busiest);
}
