/* The network interface. A rank hands it messages and takes arrivals from an inbox; a message with
 * handlers is dealt with by the NIC instead, with no help from a CPU. Between two ranks of a node
 * the same calls go through memory. */
#ifndef ORRERY_NIC_NIC_H
#define ORRERY_NIC_NIC_H

#include "models/hardware/fabric/fabric.h"
#include "models/hardware/nic/net_factors.h"

enum {
    NIC_HEADER_BYTES = 72
};

/* From one rank to another, the messages of a lane arrive in order. */
typedef enum nic_lane {
    LANE_PACKET,
    LANE_DMA,    /* an MPI library's long messages, which dma.bandwidth limits */
    LANE_REPLY,  /* what a get fetches */
    LANE_MEMORY, /* no message, but a rank's own use of memory */
    LANE_COUNT
} nic_lane_t;

typedef struct nic_message nic_message_t;

/* Called from events. */
typedef struct nic_handlers {
    void (*arrived)(nic_message_t *message);  /* takes over the message */
    void (*departed)(nic_message_t *message); /* its last chunk has started out; may be NULL */
} nic_handlers_t;

struct nic_message {
    transfer_t transfer;

    /* The sender may change these four from what nic_message_new() made of them. */
    size_t length; /* on the wire, without the header */
    const nic_handlers_t *handlers;
    nic_lane_t lane;
    bool is_dma; /* the NIC spends dma.startup on it */

    bool is_local;
    bool takes_room; /* in its source's send queue */
    bool is_under_way;
    int source, target;
    double sent_at;
    double way_back;     /* once sent, the time that an acknowledgement takes */
    nic_message_t *next; /* for whoever holds the message to queue it */
    size_t allocated;

    /* The protocol's envelope. On the wire it counts as nic.header bytes, whatever it holds. */
    _Alignas(void *) unsigned char header[NIC_HEADER_BYTES];
    unsigned char payload[];
};

/* First in, first out; zeroed, it is empty. */
typedef struct nic_queue {
    nic_message_t *first, *last;
} nic_queue_t;

void nic_queue_push(nic_queue_t *queue, nic_message_t *message);

/* NULL if it is empty. */
nic_message_t *nic_queue_pop(nic_queue_t *queue);

/* Call once every rank has joined the engine. */
void nic_init(const params_t *params);

/* A packet for its target's inbox. */
nic_message_t *nic_message_new(size_t payload_bytes);
void nic_message_free(nic_message_t *message);

/* Takes over the message, charges the caller, and stalls it while its send queue is full. */
void nic_send(int target, nic_message_t *message);

/* The source's NIC sends the message by itself, at a time that is not in the past. */
void nic_relay(int source, int target, nic_message_t *message, double time);

/* The caller's oldest arrival, for it to free. NULL if there is none; with `wait`, only if
 * something else woke the rank. */
nic_message_t *nic_receive(bool wait);

/* For handlers: puts the message in that rank's inbox. */
void nic_deliver(int rank, nic_message_t *message);

/* The message arrives for that rank at that time, with no journey. Taking a local one is free.
 * The caller sets its source. */
void nic_deliver_at(int rank, nic_message_t *message, double time, bool is_local);

/* The fabric's number for a lane. */
uint64_t nic_channel(int source, int target, nic_lane_t lane);

/* From one rank's memory to another's, for a signal that takes no bandwidth. */
double nic_flight_time(int source, int target);

/* Charges the caller for copying that many bytes; the second makes that copy too. */
void nic_charge_copy(size_t bytes);
void nic_copy(void *to, const void *from, size_t bytes);

/* The same for a copy that a protocol makes of a message to or from that rank. */
void nic_charge_message_copy(int peer, size_t bytes);
void nic_copy_message(int peer, void *to, const void *from, size_t bytes);

#endif
