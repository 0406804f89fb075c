/* An execution model: who computes, and how the nodes come to share their changes. */
#pragma once

#include "cape_sim/monitor/node.h"

/* Every node makes these calls. */
typedef struct model {
    bool has_master;     /* which runs no thread, unless cape.master_works says so */
    bool is_incremental; /* writes are tracked, and every node runs the sequential code */

    /* May be NULL. */
    void (*fork)(node_t *node);

    /* Merges the threads' checkpoints, and returns the header of the result. Unless that has
     * releases, the result has been injected. */
    checkpoint_header_t (*join)(node_t *node);

    /* On node 0 only, before a join is done again: the changes that were released. May be NULL. */
    void (*catch_up)(const GPtrArray *released);
} model_t;

extern const model_t full_model, dickpt_model, tickpt_model;

/* master.c: how a thread's checkpoint is put on the wire, and read back by the master. */
typedef struct packing {
    GBytes *(*pack)(node_t *node, omp_thread_t *thread);
    GBytes *(*unpack)(GBytes *message);
} packing_t;

/* The master takes the threads' checkpoints in their order, and merges them. NULL on a slave. */
GBytes *master_gather(node_t *node, packing_t packing);

/* `message` is NULL on a slave. All get a reference. */
GBytes *master_broadcast(GBytes *message);
