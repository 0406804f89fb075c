/* The nodes that a job runs on, and which ranks share one. */
#pragma once

#include "config/params/params.h"
#include "models/engine/engine.h"

typedef struct node {
    const host_t *host;
    int number; /* among the nodes in use */
    int ranks;
    GArray *members; /* those ranks, in order */
} node_t;

typedef struct nodes {
    const params_t *params;
    int count;
    int *first_ranks;      /* by node */
    int *positions;        /* by rank, on its node */
    size_t *working_sets;  /* by rank; see memory_set_working_set() */
    struct memory *memory; /* NULL until it is first needed */
} nodes_t;

/* Gives job_self its nodes. */
void nodes_create(const params_t *params);

static inline int nodes_in_use(void)
{
    return job_self->nodes->count;
}

static inline node_t *node_of_rank(int rank)
{
    return job_rank(rank)->node;
}

static inline bool ranks_share_node(int a, int b)
{
    return node_of_rank(a) == node_of_rank(b);
}

int socket_of_rank(int rank);
