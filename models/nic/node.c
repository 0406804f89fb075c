#include "models/nic/node.h"

static struct {
    node_hardware_t **node_of_rank;
    stage_t *copier_of_rank;
    stage_t dma;
    int nodes;
} machine;

static node_hardware_t *new_node(const double *values, bridge_host_t *host)
{
    node_hardware_t *node = g_new(node_hardware_t, 1);
    *node = (node_hardware_t){
        .host = host,
        .number = machine.nodes++,
        .bus = stage_make(values[PARAM_BUS_BANDWIDTH], 0, true),
        .nic_out = stage_make(values[PARAM_NIC_BANDWIDTH], 0, true),
        .nic_in = stage_make(values[PARAM_NIC_BANDWIDTH], 0, true),
        .memory = stage_make(values[PARAM_NODE_BANDWIDTH], values[PARAM_NODE_LATENCY], true)};
    return node;
}

void nodes_init(const params_t *params)
{
    g_autoptr(GHashTable) node_of_host = g_hash_table_new(NULL, NULL);
    machine.node_of_rank = g_new(node_hardware_t *, (size_t)engine_ranks());
    machine.copier_of_rank = g_new(stage_t, (size_t)engine_ranks());
    machine.dma = stage_make(params->values[PARAM_DMA_BANDWIDTH], 0, false);
    for (int rank = 0; rank < engine_ranks(); rank++) {
        bridge_host_t *host = engine_process(rank)->host;
        node_hardware_t *node = g_hash_table_lookup(node_of_host, host);
        if (node == NULL) {
            node = new_node(params->values, host);
            g_hash_table_insert(node_of_host, host, node);
        }
        machine.node_of_rank[rank] = node;
        machine.copier_of_rank[rank] =
            stage_make(params->values[PARAM_NODE_COPY_BANDWIDTH], 0, true);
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

void nodes_build_path(int source, int target, bool is_dma, path_t *path)
{
    node_hardware_t *from = node_of_rank(source);
    node_hardware_t *to = node_of_rank(target);
    if (from == to) {
        params_mark(NEEDS_NODE);
        path_add_stage(path, &from->memory);
        if (is_dma) {
            path_add_stage(path, &machine.copier_of_rank[target]);
        }
        return;
    }
    params_mark(NEEDS_NETWORK | NEEDS_NIC_CALL | (is_dma ? NEEDS_MPI_DMA : 0));
    if (is_dma) {
        path_add_stage(path, &machine.dma);
    }
    path_add_stage(path, &from->bus);
    path_add_stage(path, &from->nic_out);
    path_add_route(path, from->host, to->host);
    path_add_stage(path, &to->nic_in);
    path_add_stage(path, &to->bus);
}
