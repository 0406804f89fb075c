/* What the fabric keeps for a channel, shared with its two contention models. */
#pragma once

#include "models/hardware/fabric/fabric.h"

typedef struct chunk chunk_t;
typedef struct channel channel_t;

/* A channel's place at one stage. All but `stage` is the wormhole model's. */
typedef struct hop {
    event_t turn;
    stage_t *stage;
    channel_t *channel;
    chunk_t *first, *last; /* on their way to this stage, or waiting for it */
    size_t queued_bytes;
    double busy_until; /* with this channel's previous chunk */
    uint32_t chunk_bytes;
    bool is_scheduled, is_first, is_last;
    bool is_backed_up; /* the next stage's buffer is full, though the wire to it may not be */
} hop_t;

struct channel {
    transfer_t *first, *last; /* not yet wholly under way */
    size_t sent_bytes;        /* of the first */
    size_t unfinished;        /* transfers whose arrival is not yet scheduled */
    double idle_from;
    double extra_latency;
    channel_t *next_drained;
    bool has_drained;
    fabric_t *fabric;
    struct route *route;
    route_cost_t cost;
    size_t hop_count;
    event_t flow_done;
    char padding[16]; /* so that each hop is one cache line */
    hop_t hops[];
};

/* The first transfer, taken off the queue; it has now departed. */
transfer_t *channel_depart(channel_t *channel);

void channel_schedule_arrival(channel_t *channel, transfer_t *transfer, double time);

/* Each model is told when a transfer has joined a channel that has stages. */
void wormhole_on_queued(channel_t *channel);
void flow_on_queued(channel_t *channel);
