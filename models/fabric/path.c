/* Stages, and SimGrid's links as stages. */
#include "models/fabric/fabric.h"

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

static stage_t *stage_of_link(bridge_link_t *link)
{
    stage_t *stage = bridge_link_data(link);
    if (stage == NULL) {
        stage = g_new(stage_t, 1);
        *stage = stage_make(bridge_link_bandwidth(link), bridge_link_latency(link),
                            bridge_link_is_shared(link));
        bridge_link_set_data(link, stage);
    }
    return stage;
}

void path_add_route(path_t *path, const bridge_host_t *from, const bridge_host_t *to)
{
    bridge_route_t route;
    if (!bridge_find_route(from, to, &route)) {
        engine_fail(1, "the platform has no route from '%s' to '%s'; add one to its file",
                    bridge_host_name(from), bridge_host_name(to));
    }
    double link_latency = 0;
    for (size_t i = 0; i < route.count; i++) {
        stage_t *stage = stage_of_link(route.links[i]);
        link_latency += stage->latency;
        path_add_stage(path, stage);
    }
    path->extra_latency += MAX(0, route.latency - link_latency);
}
