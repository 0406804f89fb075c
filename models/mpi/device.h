/* An MPI device moves tagged, contiguous messages between ranks and matches them with receives.
 * Communicators, datatypes, collectives and windows are built above it, the same for all devices.
 *
 * A device is called by the rank that it serves, and charges that rank for what it does. */
#ifndef ORRERY_MPI_DEVICE_H
#define ORRERY_MPI_DEVICE_H

#include "models/params/params.h"

#include <stdint.h>

/* In a receive's envelope: any source, or any tag. */
#define DEVICE_ANY (-1)

typedef struct envelope {
    uint64_t context;
    int source;
    int tag;
} envelope_t;

/* A receive or a message in one of the queues of matching.h. */
typedef struct match_entry {
    struct match_entry *next;
    envelope_t envelope;
    size_t bytes;
    uint64_t serial; /* of the request; never 0 */
    bool is_spilled; /* from a NIC's memory */
} match_entry_t;

/* The caller zeroes it, fills in the first group of fields, and keeps it until it is done. */
typedef struct device_request {
    envelope_t envelope; /* once a receive has matched, the message's own */
    void *data;
    size_t capacity;     /* the bytes to send, or the room to receive */
    int target;          /* the other end, as a rank of the whole job; a receive ignores it */
    bool is_synchronous; /* of a send: not done until it has matched */

    bool is_done;
    bool is_cancelled;
    size_t bytes; /* of the matched message, which may be over the capacity */

    /* The device's own. */
    match_entry_t entry;
    match_entry_t *claimed;
    int completions_due;
} device_request_t;

typedef void (*metric_sink_t)(const char *name, double value, const char *unit);

typedef struct device {
    /* Returns the calling rank's state, which the other calls get back. */
    void *(*open)(const params_t *params);

    /* Messages from one rank to another must match in the order they were sent. */
    void (*send)(void *state, device_request_t *request);
    void (*receive)(void *state, device_request_t *request);

    /* Fills in the envelope and size of a message that a receive would match. A claimed message is
     * kept for a later receive() with the same `claimed`. */
    bool (*probe)(void *state, device_request_t *request, bool claim);

    /* The request still becomes done, perhaps later; is_cancelled then tells how. */
    void (*cancel)(void *state, device_request_t *request, bool is_send);

    /* Handles one event, and returns whether there was one. With `wait` it blocks until there is,
     * or until something else wakes the rank. */
    bool (*progress)(void *state, bool wait);

    /* Gives the device's own metrics once the run has ended; may be NULL. */
    void (*report)(metric_sink_t report);

    /* Starts the barrier of hardware.barrier among `count` consecutive ranks, whose requests agree
     * in context and tag; may be NULL. */
    void (*barrier)(void *state, device_request_t *request, int first, int count);
} device_t;

#endif
