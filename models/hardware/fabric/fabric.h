/* Moves transfers along routes of stages (links, NICs, buses, memory) that they contend for. */
#pragma once

#include "config/params/params.h"
#include "models/engine/engine.h"

#include <stdint.h>

typedef struct stage {
    double byte_time; /* the inverse of its bandwidth */
    double latency;
    double free_at;
    double busy; /* with the job's bytes; if it is not shared, with those of one channel */
    struct background *background;
    bool shared; /* if not, each channel has the whole bandwidth to itself */
    flow_link_t *flow_link;
} stage_t;

static inline stage_t stage_make(double bandwidth, double latency, bool shared)
{
    return (stage_t){.byte_time = 1 / bandwidth, .latency = latency, .shared = shared};
}

/* A channel's route, while it is being put together. */
typedef struct route_builder {
    GPtrArray *stages;
    double extra_latency; /* that belongs to no stage */
} route_builder_t;

/* Of a stage that limits nothing, only the latency is kept. */
void route_add_stage(route_builder_t *route, stage_t *stage);

typedef enum lane {
    LANE_PACKET,
    LANE_DMA,   /* an MPI library's long messages, which dma.bandwidth limits */
    LANE_REPLY, /* what a get fetches */
    LANE_COUNT
} lane_t;

/* Transfers on one channel arrive in order, and channels share a stage equally. */
typedef struct channel_id {
    int source, target;
    lane_t lane;
} channel_id_t;

typedef struct transfer {
    event_t event; /* fired when the last byte has arrived */
    size_t bytes;
    void (*departed)(struct transfer *transfer); /* it no longer waits at its source; may be NULL */
    bool ends_with_full_chunk; /* so that it departs with the same amount left, whatever its size */
    struct transfer *next;
} transfer_t;

/* What a route costs a transfer that is alone on it. */
typedef struct route_cost {
    double latency, byte_time;
} route_cost_t;

typedef struct fabric fabric_t;

/* `build_route` adds a channel's stages. The fabric forgets idle channels, so it may ask again. */
fabric_t *fabric_new(const params_t *params,
                     void (*build_route)(void *owner, channel_id_t channel, route_builder_t *route),
                     void *owner);

/* Starts a transfer now, from an event. */
route_cost_t fabric_send(fabric_t *fabric, channel_id_t id, transfer_t *transfer);

/* A hint that a transfer will soon start on the channel, which changes no result. */
void fabric_expect(fabric_t *fabric, channel_id_t id);

route_cost_t fabric_cost(fabric_t *fabric, channel_id_t id);
