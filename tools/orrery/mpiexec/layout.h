/* Where a real launcher would put the ranks, said in Orrery's terms. */
#pragma once

#include "config/platform/machine.h"

typedef enum order {
    ORDER_UNSAID,
    ORDER_BY_SLOT,   /* a host is filled before the next */
    ORDER_BY_SOCKET, /* likewise, but its sockets take turns */
    ORDER_BY_NODE    /* the hosts take turns */
} order_t;

/* What the options ask for. A number is 0 where they do not give it. */
typedef struct layout_request {
    int ranks;
    int per_node, per_socket, per_core;
    int cores_per_rank;
    order_t mapping, ranking; /* the first decides how many a host gets, and the second which */
    GPtrArray *hosts;         /* of host_t */
} layout_request_t;

typedef struct layout {
    int ranks, ppn;
    bool is_cyclic;
    bool is_spread; /* over a node's cores */
} layout_t;

/* Whether the layout depends on the platform. Otherwise layout_find takes NULL for the machine. */
bool layout_needs_machine(const layout_request_t *request);

/* Fails if no ppn and placement put each rank where it is asked for. */
bool layout_find(const layout_request_t *request, const machine_t *machine, layout_t *layout,
                 GError **error);
