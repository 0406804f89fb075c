/* Rings of packet slots, one for each ordered pair of ranks, written with puts and found by
 * polling. All calls are made by the rank that they concern. */
#pragma once

#include "models/libraries/mpi/device.h"

typedef enum packet_kind {
    PACKET_DATA, /* of a short message, which may take several */
    PACKET_LONG,
    PACKET_WITHDRAW /* a send is being cancelled */
} packet_kind_t;

/* Eight words, as on the T3D. */
typedef struct packet_header {
    envelope_t envelope;
    size_t bytes; /* of the whole message */
    uint64_t serial;
    struct record *record; /* at the sender, for the answer */
    const void *address;   /* of a long message */
    packet_kind_t kind;
    uint32_t length; /* of this packet's payload */
    uint64_t status; /* not zero once the rest has landed */
} packet_header_t;

typedef struct packet {
    int source;
    packet_header_t header;
    const void *payload; /* in its slot, until ring_release() */
} packet_t;

typedef struct ring_shape {
    size_t depth, payload_bytes;
    bool status_rides_along; /* in the packet's own put, which needs its words to land in order */
    double poll_time;
} ring_shape_t;

/* Every rank calls it with the same shape. */
void rings_open(ring_shape_t wanted);

/* What one rank's slots and flags would take on the real machine. */
double rings_modelled_bytes(void);

bool ring_has_room(int target);

/* Needs room. Copies `header->length` bytes of payload. */
void ring_send(int target, const packet_header_t *header, const void *payload);

/* Polls the sources in turn, from the one after the last that had a packet. It charges only if it
 * finds one. `has_spun` says that the rank was polling already when the packet came. */
bool rings_poll(bool has_spun, packet_t *packet);
void rings_charge_empty_round(void);

/* Frees the slot of the packet last found from that source, and tells its sender. */
void ring_release(int source);
