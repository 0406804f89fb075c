/* The nodes of the machine: which ranks share one, and the hardware that they share. */
#ifndef ORRERY_NIC_NODE_H
#define ORRERY_NIC_NODE_H

#include "models/fabric/fabric.h"

typedef struct node_hardware {
    bridge_host_t *host;
    int number; /* among the nodes in use */
    stage_t bus, nic_out, nic_in, memory;
    double next_send_at, next_receive_at; /* when the NIC can take another message */
} node_hardware_t;

/* Call once every rank has joined the engine. */
void nodes_init(const params_t *params);

int nodes_in_use(void);
node_hardware_t *node_of_rank(int rank);

/* The stages from one rank to another, with or without those of an MPI library's DMA. */
void nodes_build_path(int source, int target, bool is_dma, path_t *path);

#endif
