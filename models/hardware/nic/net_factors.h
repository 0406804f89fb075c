/* net.latency and net.bandwidth scale what a ping-pong between two nodes measures. Software and the
 * NIC have the same costs for a message within a node, so those are scaled as they are spent. */
#pragma once

#include "config/params/params.h"

/* As the peer of a wildcard receive. It counts as on another node if every other rank is. */
enum {
    PEER_UNKNOWN = -1
};

typedef struct net_factors {
    double latency, bandwidth;
} net_factors_t;

net_factors_t net_factors_between_nodes(void);

/* For a message between those two; both are 1 within a node. */
net_factors_t net_factors_of(int rank, int peer);

/* Charges the running rank a time that it spends on each message to or from the peer. */
void net_charge_overhead(int peer, double seconds);
