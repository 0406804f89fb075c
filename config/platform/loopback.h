/* A host's route to itself: a cluster's loopback_bw and loopback_lat, or a <route>. The first
 * host's gives node.bandwidth and node.latency, which all nodes have alike. */
#pragma once

#include "config/platform/machine.h"

/* The tables have the elements that make the hosts and links, by name. A link that joins no two
 * hosts is taken out of link.bandwidth and link.latency. */
bool loopbacks_read(platform_t *platform, GHashTable *hosts, GHashTable *links, GError **error);

/* Refuses a property's value of a parameter if the loopback gives another. */
bool loopback_check_property(const platform_t *platform, param_id_t id, double value,
                             GError **error);

/* Refuses a run in which ranks share a node whose loopback node.* cannot stand for. */
bool loopbacks_check_run(const machine_t *machine, GError **error);

bool element_is_route_to_itself(const element_t *element);
