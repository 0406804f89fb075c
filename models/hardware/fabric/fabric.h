/* Moves transfers through chains of stages (links, NICs, buses, memory) that they contend for. */
#ifndef ORRERY_FABRIC_FABRIC_H
#define ORRERY_FABRIC_FABRIC_H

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
    bridge_link_t *flow_link;
} stage_t;

/* A channel's way, while it is being put together. */
typedef struct path {
    GPtrArray *stages;
    double extra_latency; /* that belongs to no stage */
} path_t;

typedef struct transfer {
    event_t event; /* fired when the last byte has arrived */
    size_t bytes;
    bool ends_with_full_chunk; /* so that it departs with the same amount left, whatever its size */
    struct transfer *next;
} transfer_t;

typedef struct fabric_client {
    /* Adds a channel's stages. The fabric forgets idle channels, so it may ask again. */
    void (*build_path)(uint64_t channel, path_t *path);
    /* The transfer no longer waits at its source. */
    void (*departed)(transfer_t *transfer);
} fabric_client_t;

void fabric_init(const params_t *params, const fabric_client_t *client);

/* What a channel costs a transfer that is alone on it. */
typedef struct passage {
    double latency, byte_time;
} passage_t;

/* Starts a transfer now, from an event. The client numbers the channels; transfers on one channel
 * arrive in order, and channels share a stage equally. */
passage_t fabric_send(uint64_t channel, transfer_t *transfer);

/* A hint that a transfer will soon start on the channel, which changes no result. */
void fabric_expect(uint64_t channel);

passage_t fabric_passage(uint64_t channel);

stage_t stage_make(double bandwidth, double latency, bool shared);

/* Leaves out a stage that neither delays nor limits. */
void path_add_stage(path_t *path, stage_t *stage);

void links_init(void);

/* Adds the links of the platform's route, and fails the run if there is none. */
void path_add_route(path_t *path, const bridge_host_t *from, const bridge_host_t *to);

/* Of the route; 0 if there is none. */
size_t links_count(const bridge_host_t *from, const bridge_host_t *to);

/* Scales the bandwidth of a route's link, counted from 1, and of its match on the way back. */
void links_slow(const bridge_host_t *from, const bridge_host_t *to, size_t hop, double factor);

/* Returns the time for which that link was busy. */
double links_find_busiest(GString *name);

#endif
