/* The nodes of the machine: which ranks share one, and the hardware that they share. */
#ifndef ORRERY_NODE_NODE_H
#define ORRERY_NODE_NODE_H

#include "models/hardware/fabric/fabric.h"
#include "models/hardware/nic/resources.h"

typedef struct node_hardware {
    bridge_host_t *host;
    int number; /* among the nodes in use */
    int ranks;
    GArray *members; /* those ranks, in order */
    stage_t bus, nic_out, nic_in, memory;
    double next_send_at, next_receive_at; /* when the NIC can take another message */
    double time_sending, time_receiving;  /* spent on taking them, in all */
} node_hardware_t;

/* Call once every rank has joined the engine. */
void nodes_init(const params_t *params);

int nodes_in_use(void);
node_hardware_t *node_of_rank(int rank);

static inline bool ranks_share_node(int a, int b)
{
    return node_of_rank(a) == node_of_rank(b);
}

/* The first rank of each node, by its number. */
const int *nodes_first_ranks(void);

/* On the way from one rank to another. */
size_t nodes_count_links(int source, int target);

/* The stages from one rank to another, with or without those of an MPI library's DMA. */
void nodes_build_path(int source, int target, bool is_dma, path_t *path);

/* The stage of a rank's own copies. */
void nodes_build_memory_path(int rank, path_t *path);

/* Of the hardware of that kind. Returns the time for which it was busy. */
double nodes_find_busiest(resource_kind_t kind, GString *name);

#endif
