/* The nodes that a job runs on, and where on its node each rank is.
 *
 * A node is a tree: cores < shared caches < memory domains, and sockets. Each level divides the
 * cores evenly, in order. */
#pragma once

#include "config/params/params.h"
#include "models/engine/engine.h"

typedef struct node {
    const host_t *host;
    int number; /* among the nodes in use */
    int ranks;
    GArray *members; /* those ranks, in order */
} node_t;

/* What a rank is bound to, numbered within its node. */
typedef struct seat {
    int core, cache, domain, socket;
    int ranks_on_core, ranks_on_cache;
    int first_on_core; /* the lowest of those ranks */
} seat_t;

typedef struct nodes {
    const params_t *params;
    int count;
    int caches, domains;     /* of each */
    int *first_ranks;        /* by node */
    seat_t *seats;           /* by rank */
    struct domain **drawing; /* by rank; see domain.c */
    struct sharer *sharers;  /* by rank; see sharing.c */
    struct memory *memory;   /* these three are NULL until they are first needed */
} nodes_t;

/* Gives job_self its nodes. */
void nodes_create(const params_t *params);

static inline int nodes_in_use(void)
{
    return job_self->nodes->count;
}

static inline double node_param(param_id_t id)
{
    return param_read(job_self->nodes->params, id);
}

static inline node_t *node_of_rank(int rank)
{
    return job_rank(rank)->node;
}

static inline const seat_t *seat_of_rank(int rank)
{
    return &job_self->nodes->seats[rank];
}

static inline bool ranks_share_node(int a, int b)
{
    return node_of_rank(a) == node_of_rank(b);
}

/* Of a message between two ranks of a node. */
double node_latency_between(int a, int b);
