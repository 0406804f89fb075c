/* The NIC's DMA engines, through which a receiver fetches a message from its sender's memory, or
 * one-sided data is pushed. */
#pragma once

#include "models/libraries/mpi/device.h"

typedef struct fetch {
    int source, target;
    /* It gets its completion once the bytes have landed. NULL in a push. */
    device_request_t *send;
    void *to;
    size_t bytes;
    void (*landed)(struct fetch *fetch); /* from an event; may free it */
} fetch_t;

void dma_open(const params_t *params);

/* From work that the receiver's processor is running. The fetch must last until it has landed. */
void dma_fetch(fetch_t *fetch);

/* Likewise from the source's processor, which sends it unasked, and moves the bytes itself. */
void dma_push(fetch_t *fetch);

/* Charges the running rank the library's time to start a transfer, and awaits its fetches. */
void dma_prepare(int peer, size_t bytes);

/* With offload.overlap off, blocks the running rank while it has a fetch under way. */
void dma_await_fetches(void);

/* How often a fetch found every engine busy. */
double dma_waits(void);
