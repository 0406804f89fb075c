/* The processor that runs the protocol of mpi-offload: by default the NIC's, which the ranks of a
 * node share. offload.processor moves the same work to the host, and offload.progress says whether
 * arrivals wait for an MPI call. */
#pragma once

#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/matching.h"

/* A command or an arrival, embedded in what it concerns. A processor does one at a time, in order.
 */
typedef struct work_item {
    void (*run)(struct work_item *work); /* may free it */
    int rank;                            /* on whose behalf */
    int peer;                            /* at the other end of its message, or PEER_UNKNOWN */

    /* The processor's own. */
    bool is_command;
    struct work_item *next;
    event_t issued;
} work_item_t;

/* Every rank calls it. */
void processors_open(const params_t *params);

bool processor_is_nic(void);

/* The running rank issues a command, and stalls while too many of its commands wait. With `wait`,
 * or if its own CPU has to do the work, this returns when it has been done. */
void processor_command(work_item_t *work, bool wait);

/* From an event. */
void processor_arrival(work_item_t *work);

/* A packet that has its target's processor go on with the work. */
port_message_t *processor_packet(work_item_t *work, void (*run)(work_item_t *work));

/* For such a packet with handlers of its own: its work, and what to do as it arrives. */
work_item_t *processor_work_of(port_message_t *packet);
void processor_on_packet(port_message_t *packet);

/* The running rank looks for a completion, as in port_receive(). */
port_message_t *processor_poll(bool wait);

/* The rest is for work that is being run, and adds to its time. */
void processor_spend(double seconds);
match_t processor_search(const match_queue_t *queue, const envelope_t *envelope);
void processor_send(int target, port_message_t *message);

/* Hands the work's rank a completion. One with handlers runs those instead. */
void processor_notify(port_message_t *completion);

/* How often a rank found its command queue full. */
double processor_stalls(void);
