/* The processor that runs the protocol of mpi-offload: by default the NIC's, which the ranks of a
 * node share. offload.processor moves the same work to the host, and offload.progress says whether
 * arrivals wait for an MPI call. */
#pragma once

#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/matching.h"

/* A command or an arrival, embedded in what it concerns. A processor does one at a time, in order.
 */
typedef struct work {
    void (*run)(struct work *work); /* may free it */
    int rank;                       /* on whose behalf */
    int peer;                       /* at the other end of its message, or PEER_UNKNOWN */

    /* The processor's own. */
    bool is_command;
    struct work *next;
    event_t issued;
} work_t;

/* Every rank calls it. */
void processors_open(const params_t *params);

bool processor_is_nic(void);

/* The running rank issues a command, and stalls while too many of its commands wait. With `wait`,
 * or if its own CPU has to do the work, this returns when it has been done. */
void processor_command(work_t *work, bool wait);

/* From an event. */
void processor_arrival(work_t *work);

/* The running rank looks for a completion, as in port_receive(). */
port_message_t *processor_poll(bool wait);

/* The rest is for work that is being run, and adds to its time. */
void processor_spend(double seconds);
match_t processor_search(const match_queue_t *queue, const envelope_t *envelope);
void processor_send(int target, port_message_t *message);

/* Hands the work's rank a completion. */
void processor_notify(port_message_t *completion);

/* How often a rank found its command queue full. */
double processor_stalls(void);
