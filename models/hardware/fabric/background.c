/* Each link gets a Poisson stream of packets, which queue with the job's chunks. They are made up
 * only when a chunk comes, so they need no events.
 *
 * With load r and a packet's time s, a lone chunk waits r s / 2 (1 - r) on average (Pollaczek and
 * Khinchine), and a long transfer gets 1 - r of the link. The flow model has only the latter. */
#include "models/hardware/fabric/background.h"

#include "models/engine/containers/random.h"

/* How many relaxation times of a link's queue it takes to forget what came before. */
#define MEMORY 10

typedef struct background {
    random_stream_t stream;
    double next_at;
} background_t;

static struct {
    double load, packet_bytes;
    bool is_inner_only, is_fluid;
    uint32_t seed;
} traffic;

void background_init(const params_t *params)
{
    traffic.load = params->values[PARAM_BACKGROUND_LOAD];
    traffic.packet_bytes = params->values[PARAM_BACKGROUND_PACKET];
    traffic.is_inner_only = params->values[PARAM_BACKGROUND_LINKS] == BACKGROUND_INNER;
    traffic.is_fluid = params->values[PARAM_NETWORK_MODEL] == NETWORK_FLOW;
    traffic.seed = (uint32_t)params->values[PARAM_SEED];
}

void background_load(stage_t *stage, const char *link_name, bool is_inner)
{
    if (!stage->shared || (traffic.is_inner_only && !is_inner)) {
        return;
    }
    params_mark(NEEDS_LOADABLE_LINK);
    if (traffic.load == 0) {
        return;
    }
    params_mark(NEEDS_BACKGROUND | (traffic.is_fluid ? 0 : NEEDS_SEED));
    if (traffic.is_fluid) {
        stage->byte_time /= 1 - traffic.load;
        return;
    }
    stage->background = g_new(background_t, 1);
    *stage->background = (background_t){random_stream(traffic.seed, g_str_hash(link_name)), -1e9};
    stage->free_at = -INFINITY; /* the other jobs were there first */
}

void background_catch_up(stage_t *stage)
{
    background_t *background = stage->background;
    double packet_time = traffic.packet_bytes * stage->byte_time;
    double gap = packet_time / traffic.load;
    double forgotten = events_now - MEMORY * packet_time / pow(1 - traffic.load, 2);
    if (MAX(stage->free_at, background->next_at) < forgotten) {
        background->next_at = forgotten + random_gap(&background->stream, gap);
    }
    while (background->next_at <= events_now) {
        stage->free_at = MAX(stage->free_at, background->next_at) + packet_time;
        background->next_at += random_gap(&background->stream, gap);
    }
}
