#include "models/hardware/nic/net_factors.h"

#include "models/hardware/node/node.h"

static net_factors_t factors;
static bool are_in_use;

void net_factors_init(const params_t *params)
{
    factors =
        (net_factors_t){params->values[PARAM_NET_LATENCY], params->values[PARAM_NET_BANDWIDTH]};
    are_in_use = nodes_in_use() > 1 && (factors.latency != 1 || factors.bandwidth != 1);
}

net_factors_t net_factors_between_nodes(void)
{
    return are_in_use ? factors : (net_factors_t){1, 1};
}

net_factors_t net_factors_of(int rank, int peer)
{
    bool is_scaled =
        are_in_use && (peer < 0 ? node_of_rank(rank)->ranks == 1 : !ranks_share_node(rank, peer));
    return is_scaled ? factors : (net_factors_t){1, 1};
}

void net_charge_overhead(int peer, double seconds)
{
    thread_advance(seconds * net_factors_of(rank_self(), peer).latency);
}
