/* What a rank can ask of its network interface: send a packet, start a DMA, look for arrivals.
 * Between two ranks of a node the same calls go through memory. */
#ifndef ORRERY_NIC_NIC_H
#define ORRERY_NIC_NIC_H

#include "models/fabric/fabric.h"

enum {
    NIC_HEADER_BYTES = 64
};

typedef enum nic_kind {
    NIC_PACKET,
    NIC_DMA_LANDED, /* at the target: the bytes are in place */
    NIC_DMA_DONE    /* at the source: the buffer is free again */
} nic_kind_t;

typedef struct nic_message {
    nic_kind_t kind;
    int source, target;
    size_t length; /* of the payload, or of the DMA */

    struct nic_message *next; /* for whoever holds the message to queue it */

    /* The rest, down to the header, is the NIC's own. */
    transfer_t transfer;
    void *dma_to;
    const void *dma_from;
    double way_back;
    bool is_local;

    /* The protocol's envelope. On the wire it counts as nic.header bytes, whatever it holds. */
    _Alignas(void *) unsigned char header[NIC_HEADER_BYTES];
    unsigned char payload[];
} nic_message_t;

/* Call once every rank has joined the engine. */
void nic_init(const params_t *params);

nic_message_t *nic_message_new(size_t payload_bytes);
void nic_message_free(nic_message_t *message);

/* Both take over the message, charge the caller, and stall it while its send queue is full.
 * Packets from one rank to another arrive in order, and so do DMAs. */
void nic_send(int target, nic_message_t *message);

/* The bytes move with no help from either CPU. The target then gets the message as
 * NIC_DMA_LANDED, and the source a copy of it as NIC_DMA_DONE. */
void nic_dma(int target, nic_message_t *message, void *to, const void *from, size_t bytes);

/* The caller's oldest arrival, for it to free. NULL if there is none; with `wait`, only if
 * something else woke the rank. */
nic_message_t *nic_receive(bool wait);

/* Charges the caller for copying that many bytes of a message. */
void nic_charge_copy(size_t bytes);

#endif
