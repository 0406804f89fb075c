/* The NIC's memory for queue entries. One that does not fit is kept in the host's memory, where
 * each touch costs the processor offload.spill_time, so running out slows a run but never stops it.
 * Only for work that a processor is running. */
#pragma once

#include "models/libraries/mpi/device.h"

void nic_memory_open(const params_t *params);

/* For an entry in that rank's queues, with this much payload beside it. */
void nic_memory_take(int rank, match_entry_t *entry, size_t payload_bytes);
void nic_memory_give_back(int rank, const match_entry_t *entry, size_t payload_bytes);

double nic_memory_spills(void);
