#include "models/hardware/fabric/links.h"

#include "models/engine/containers/id_table.h"
#include "models/hardware/fabric/background.h"

typedef struct link {
    stage_t stage;
    const char *name;
    bool is_slowed;
    /* The first route that was seen to use it. */
    const host_t *from, *to;
    size_t hop, hops;
    struct link *next;
} link_t;

struct links {
    const params_t *params;
    const router_t *router;
    id_table_t by_number;
    link_t *newest;
    /* The route that was last asked for. */
    const host_t *from, *to;
    GArray *numbers;
    double latency;
};

links_t *links_new(const params_t *params, const router_t *router)
{
    links_t *links = g_new(links_t, 1);
    *links = (links_t){params, router, .numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    return links;
}

size_t links_count(links_t *links, const host_t *from, const host_t *to)
{
    links->from = from;
    links->to = to;
    g_array_set_size(links->numbers, 0);
    links->latency = links->router->find_route(links->router, from, to, links->numbers);
    return links->numbers->len;
}

static size_t find_route(links_t *links, const host_t *from, const host_t *to)
{
    size_t hops = links_count(links, from, to);
    if (hops == 0 && links->latency <= 0) {
        engine_fail(1, "the platform has no route from '%s' to '%s'; add one to its file",
                    from->name, to->name);
    }
    return hops;
}

static link_t *link_at(links_t *links, size_t hop)
{
    uint64_t number = g_array_index(links->numbers, uint64_t, hop);
    link_t *link = id_table_find(&links->by_number, number);
    if (link != NULL) {
        return link;
    }
    link_spec_t spec = links->router->describe_link(links->router, number);
    link = pool_keep(sizeof *link);
    *link = (link_t){.stage = stage_make(spec.bandwidth, spec.latency, spec.is_shared),
                     .name = spec.name,
                     .from = links->from,
                     .to = links->to,
                     .hop = hop,
                     .hops = links->numbers->len,
                     .next = links->newest};
    links->newest = link;
    background_load(links->params, &link->stage, link->name, hop > 0 && hop + 1 < link->hops);
    id_table_add(&links->by_number, number, link);
    return link;
}

void links_add_route(links_t *links, const host_t *from, const host_t *to, route_builder_t *route)
{
    size_t hops = find_route(links, from, to);
    double link_latency = 0;
    params_mark_links(hops > 2);
    for (size_t hop = 0; hop < hops; hop++) {
        link_t *link = link_at(links, hop);
        if (link->is_slowed) {
            param_mark(PARAM_SLOW_LINK);
            param_mark(PARAM_SLOW_HOP);
            param_mark(PARAM_SLOW_PEER);
        }
        link_latency += link->stage.latency;
        route_add_stage(route, &link->stage);
    }
    route->extra_latency += MAX(0, links->latency - link_latency);
}

static void slow_one_way(links_t *links, const host_t *from, const host_t *to, size_t hop,
                         bool counts_from_end, double factor)
{
    size_t hops = find_route(links, from, to);
    if (hop > hops) {
        engine_fail(2, "slow.hop is %zu, but the route from '%s' to '%s' has %zu links; lower it",
                    hop, from->name, to->name, hops);
    }
    link_t *link = link_at(links, counts_from_end ? hops - hop : hop - 1);
    link->stage.byte_time /= link->is_slowed ? 1 : factor;
    link->is_slowed = true;
}

void links_slow(links_t *links, const host_t *from, const host_t *to, size_t hop, double factor)
{
    slow_one_way(links, from, to, hop, false, factor);
    slow_one_way(links, to, from, hop, true, factor);
}

double links_find_busiest(const links_t *links, GString *name)
{
    const link_t *busiest = links->newest;
    for (const link_t *link = links->newest; link != NULL; link = link->next) {
        busiest = link->stage.busy >= busiest->stage.busy ? link : busiest;
    }
    if (busiest == NULL) {
        return 0;
    }
    g_string_printf(name, "%zu of %zu from %s to %s (%s)", busiest->hop + 1, busiest->hops,
                    busiest->from->name, busiest->to->name, busiest->name);
    return busiest->stage.busy;
}
