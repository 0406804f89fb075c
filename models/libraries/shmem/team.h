/* A team is an evenly spaced set of PEs, with its own pSync and pWrk in the library's memory. */
#pragma once

#include "models/libraries/shmem/active_set.h"

enum {
    MOST_TEAMS = 256, /* of which one PE is a member at a time */
    TEAM_MASK_WORDS = MOST_TEAMS / 64
};

typedef struct team_memory {
    long sync[SHMEM_SYNC_SIZE];
    long double work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    uint64_t taken_slots[TEAM_MASK_WORDS]; /* during a split */
} team_memory_t;

/* These fail unless the caller is in such a team. */
active_set_t team_set(shmem_team_t handle);
team_memory_t *team_memory(shmem_team_t handle);

/* The world's number for a PE of that team. Fails if there is no such PE. */
int team_world_pe(shmem_team_t handle, int pe);
