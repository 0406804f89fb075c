/* Stages, and SimGrid's links as stages. */
#include "models/engine/containers/id_table.h"
#include "models/hardware/fabric/background.h"
#include "models/hardware/fabric/wiring.h"

typedef struct link {
    stage_t stage;
    const char *name;
    bool is_slowed;
    /* The first route that was seen to use it. */
    const bridge_host_t *from, *to;
    size_t hop, hops;
    struct link *next;
} link_t;

/* SimGrid's own, or else the wiring's. */
typedef struct route {
    const bridge_host_t *from, *to;
    size_t count;
    bridge_route_t own;
    const GArray *wired;
} route_t;

static struct {
    const wiring_t *wiring;
    id_table_t by_id;
    link_t *newest;
} links;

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

void links_init(void)
{
    links.wiring = wiring_read();
}

static route_t look_for_route(const bridge_host_t *from, const bridge_host_t *to)
{
    route_t route = {.from = from, .to = to};
    if (links.wiring != NULL) {
        route.wired = wiring_find_route(from, to);
        route.count = route.wired->len;
    } else if (bridge_find_route(from, to, &route.own)) {
        route.count = route.own.count;
    }
    return route;
}

size_t links_count(const bridge_host_t *from, const bridge_host_t *to)
{
    return look_for_route(from, to).count;
}

static route_t find_route(const bridge_host_t *from, const bridge_host_t *to)
{
    route_t route = look_for_route(from, to);
    if (route.count == 0 && route.own.latency <= 0) {
        engine_fail(1, "the platform has no route from '%s' to '%s'; add one to its file",
                    bridge_host_name(from), bridge_host_name(to));
    }
    return route;
}

static link_t *link_at(const route_t *route, size_t hop)
{
    const bridge_link_t *own = route->wired == NULL ? route->own.links[hop] : NULL;
    uint64_t id =
        route->wired == NULL ? (uintptr_t)own : g_array_index(route->wired, uint64_t, hop);
    link_t *link = id_table_find(&links.by_id, id);
    if (link != NULL) {
        return link;
    }
    link = pool_keep(sizeof *link);
    *link = (link_t){.from = route->from,
                     .to = route->to,
                     .hop = hop,
                     .hops = route->count,
                     .next = links.newest};
    if (route->wired == NULL) {
        link->stage = stage_make(bridge_link_bandwidth(own), bridge_link_latency(own),
                                 bridge_link_is_shared(own));
        link->name = bridge_link_name(own);
    } else {
        link->stage = stage_make(links.wiring->bandwidth, links.wiring->latency, true);
        link->name = wiring_name_link(id);
    }
    links.newest = link;
    background_load(&link->stage, link->name, hop > 0 && hop + 1 < route->count);
    id_table_add(&links.by_id, id, link);
    return link;
}

void path_add_route(path_t *path, const bridge_host_t *from, const bridge_host_t *to)
{
    route_t route = find_route(from, to);
    double link_latency = 0;
    params_mark(route.count > 2 ? NEEDS_UPLINK : 0);
    for (size_t i = 0; i < route.count; i++) {
        link_t *link = link_at(&route, i);
        params_mark(link->is_slowed ? NEEDS_SLOW_LINK : 0);
        link_latency += link->stage.latency;
        path_add_stage(path, &link->stage);
    }
    path->extra_latency += MAX(0, route.own.latency - link_latency);
}

static void slow_one_way(const bridge_host_t *from, const bridge_host_t *to, size_t hop,
                         bool counts_from_end, double factor)
{
    route_t route = find_route(from, to);
    if (hop > route.count) {
        engine_fail(2, "slow.hop is %zu, but the route from '%s' to '%s' has %zu links; lower it",
                    hop, bridge_host_name(from), bridge_host_name(to), route.count);
    }
    link_t *link = link_at(&route, counts_from_end ? route.count - hop : hop - 1);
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
    const link_t *busiest = links.newest;
    for (const link_t *link = links.newest; link != NULL; link = link->next) {
        busiest = link->stage.busy >= busiest->stage.busy ? link : busiest;
    }
    if (busiest == NULL) {
        return 0;
    }
    g_string_printf(name, "%zu of %zu from %s to %s (%s)", busiest->hop + 1, busiest->hops,
                    bridge_host_name(busiest->from), bridge_host_name(busiest->to), busiest->name);
    return busiest->stage.busy;
}
