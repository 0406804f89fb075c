/* What mpi-shmem and mpi-t3d share: an MPI device on rings of slots, which uses SHMEM's operations
 * and nothing lower. They differ in their rings and in how a long message moves. */
#pragma once

#include "models/libraries/mpi/slots/ring.h"

extern const device_t mpi_shmem_device, mpi_t3d_device;

typedef enum outcome {
    OUTCOME_PENDING,
    OUTCOME_DONE,
    OUTCOME_WITHDRAWN
} outcome_t;

/* Where a receiver wants a long message pushed. Four words, as on the T3D. */
typedef struct invitation {
    size_t bytes;
    uint64_t unused;
    void *address;
    struct record *record; /* not NULL once the rest has landed */
} invitation_t;

/* Words that the other end of a request writes, and that this end polls. */
typedef struct record {
    struct slots *owner;
    device_request_t *request;
    int writer;
    uint64_t outcome;
    invitation_t invitation;
} record_t;

typedef struct slots slots_t;

/* The header of a long message that has matched. */
typedef struct long_message {
    int source;
    record_t *record;
    const void *address;
    size_t bytes; /* that fit the receive */
} long_message_t;

typedef struct slots_design {
    ring_shape_t ring;
    double short_limit;
    void (*receive_long)(slots_t *slots, device_request_t *request, const long_message_t *message);
    /* Answers an invitation, after which the send is done. */
    void (*push)(const device_request_t *request, const invitation_t *invitation);
} slots_design_t;

slots_t *slots_open(const params_t *params, slots_design_t design);

/* The request becomes done when the new record has an outcome. */
record_t *slots_watch(slots_t *slots, device_request_t *request);

/* Each puts its words in another rank's record, which gets only one such put. */
void slots_answer(int rank, record_t *record, outcome_t outcome);
void slots_invite(int rank, record_t *record, invitation_t invitation);

/* The rest of a device_t. */
void slots_send(void *state, device_request_t *request);
void slots_receive(void *state, device_request_t *request);
bool slots_probe(void *state, device_request_t *request, bool claim);
void slots_cancel(void *state, device_request_t *request, bool is_send);
bool slots_progress(void *state, bool wait);
void slots_report(metric_sink_t report);
