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
    double load, packet_bytes;
} background_t;

void background_load(const params_t *params, stage_t *stage, const char *link_name, bool is_inner)
{
    bool is_spared = param_read(params, PARAM_BACKGROUND_LINKS) == BACKGROUND_INNER && !is_inner;
    double load = stage->shared && !is_spared ? param_read(params, PARAM_BACKGROUND_LOAD) : 0;
    if (load == 0) {
        return;
    }
    if (param_read(params, PARAM_NETWORK_MODEL) == NETWORK_FLOW) {
        stage->byte_time /= 1 - load;
        return;
    }
    uint32_t seed = (uint32_t)param_read(params, PARAM_SEED);
    stage->background = g_new(background_t, 1);
    *stage->background = (background_t){random_stream(seed, g_str_hash(link_name)), -1e9, load,
                                        param_read(params, PARAM_BACKGROUND_PACKET)};
    stage->free_at = -INFINITY; /* the other jobs were there first */
}

void background_catch_up(stage_t *stage)
{
    background_t *background = stage->background;
    double packet_time = background->packet_bytes * stage->byte_time;
    double gap = packet_time / background->load;
    double forgotten = events_now - MEMORY * packet_time / pow(1 - background->load, 2);
    if (MAX(stage->free_at, background->next_at) < forgotten) {
        background->next_at = forgotten + random_gap(&background->stream, gap);
    }
    while (background->next_at <= events_now) {
        stage->free_at = MAX(stage->free_at, background->next_at) + packet_time;
        background->next_at += random_gap(&background->stream, gap);
    }
}
