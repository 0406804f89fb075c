/* What the switches of some networks do for a whole set of ranks. */
#pragma once

#include "models/engine/containers/rank_set.h"
#include "models/hardware/nic/port.h"

/* Signals meet only if they agree in all of this, so ranks in different barriers still deadlock. */
typedef struct barrier_name {
    rank_set_t set;
    int number;
    uint64_t context;
} barrier_name_t;

/* The running rank signals a barrier, and goes on. Once all the members have, `release` comes back
 * to it as an arrival. */
void switches_enter_barrier(const params_t *params, barrier_name_t name, port_message_t *release);

/* The member that a signal from another takes longest to reach. */
int switches_farthest(rank_set_t set, int member);
