/* Stages, and SimGrid's links as stages. */
#include "models/fabric/background.h"

typedef struct link {
    stage_t stage;
    const char *name;
    bool is_slowed;
    /* The first route that was seen to use it. */
    const bridge_host_t *from, *to;
    size_t hop, hops;
    struct link *next;
} link_t;

static link_t *known_links;

stage_t stage_make(double bandwidth, double latency, bool shared)
{
    return (stage_t){.byte_time = 1 / bandwidth, .latency = latency, .shared = shared};
}

void path_add_stage(path_t *path, stage_t *stage)
{
    if (stage->byte_time > 0) {
        g_ptr_array_add(path->stages, stage);
    } else {
        path->extra_latency += stage->latency;
    }
}

static bridge_route_t find_route(const bridge_host_t *from, const bridge_host_t *to)
{
    bridge_route_t route;
    if (!bridge_find_route(from, to, &route)) {
        engine_fail(1, "the platform has no route from '%s' to '%s'; add one to its file",
                    bridge_host_name(from), bridge_host_name(to));
    }
    return route;
}

static link_t *link_at(const bridge_route_t *route, size_t hop, const bridge_host_t *from,
                       const bridge_host_t *to)
{
    bridge_link_t *own = route->links[hop];
    link_t *link = bridge_link_data(own);
    if (link != NULL) {
        return link;
    }
    link = pool_keep(sizeof *link);
    *link = (link_t){.stage = stage_make(bridge_link_bandwidth(own), bridge_link_latency(own),
                                         bridge_link_is_shared(own)),
                     .name = bridge_link_name(own),
                     .from = from,
                     .to = to,
                     .hop = hop,
                     .hops = route->count,
                     .next = known_links};
    known_links = link;
    background_load(&link->stage, link->name, hop > 0 && hop + 1 < route->count);
    bridge_link_set_data(own, link);
    return link;
}

void path_add_route(path_t *path, const bridge_host_t *from, const bridge_host_t *to)
{
    bridge_route_t route = find_route(from, to);
    double link_latency = 0;
    params_mark(route.count > 2 ? NEEDS_UPLINK : 0);
    for (size_t i = 0; i < route.count; i++) {
        link_t *link = link_at(&route, i, from, to);
        params_mark(link->is_slowed ? NEEDS_SLOW_LINK : 0);
        link_latency += link->stage.latency;
        path_add_stage(path, &link->stage);
    }
    path->extra_latency += MAX(0, route.latency - link_latency);
}

static void slow_one_way(const bridge_host_t *from, const bridge_host_t *to, size_t hop,
                         bool counts_from_end, double factor)
{
    bridge_route_t route = find_route(from, to);
    if (hop > route.count) {
        engine_fail(2, "slow.hop is %zu, but the route from '%s' to '%s' has %zu links; lower it",
                    hop, bridge_host_name(from), bridge_host_name(to), route.count);
    }
    link_t *link = link_at(&route, counts_from_end ? route.count - hop : hop - 1, from, to);
    link->stage.byte_time /= link->is_slowed ? 1 : factor;
    link->is_slowed = true;
}

void links_slow(const bridge_host_t *from, const bridge_host_t *to, size_t hop, double factor)
{
    slow_one_way(from, to, hop, false, factor);
    slow_one_way(to, from, hop, true, factor);
}

double links_find_busiest(GString *name)
{
    const link_t *busiest = known_links;
    for (const link_t *link = known_links; link != NULL; link = link->next) {
        busiest = link->stage.busy >= busiest->stage.busy ? link : busiest;
    }
    if (busiest == NULL) {
        return 0;
    }
    g_string_printf(name, "%zu of %zu from %s to %s (%s)", busiest->hop + 1, busiest->hops,
                    bridge_host_name(busiest->from), bridge_host_name(busiest->to), busiest->name);
    return busiest->stage.busy;
}
