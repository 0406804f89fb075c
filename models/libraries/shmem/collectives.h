/* The collectives that synchronise or move data. Sizes are those of one PE's piece. */
#pragma once

#include "models/libraries/shmem/active_set.h"

void sync_of_set(active_set_t set);
void barrier_of_set(active_set_t set);
void barrier_of_all(void);

/* An active set's broadcast leaves the root's dest alone, and a team's does not. */
void broadcast_to_others(active_set_t set, void *dest, const void *source, size_t bytes, int root);
void broadcast_to_all(active_set_t set, void *dest, const void *source, size_t bytes, int root);

void collect_equal(active_set_t set, void *dest, const void *source, size_t bytes);
void collect_unequal(active_set_t set, void *dest, const void *source, size_t bytes);

void alltoall_in_set(active_set_t set, void *dest, const void *source, strided_t piece);
