/* A context's operations complete apart from the PE's others, and name PEs as its team does. */
#pragma once

#include "models/libraries/shmem/pe.h"

int context_enter(shmem_ctx_t handle, int pe);
void context_leave(const int *world_pe);

/* The rest of the function works on that context, and `pe` becomes the world's number for it. */
#define CONTEXT_ENTER(handle, pe)                                                                  \
    __attribute__((cleanup(context_leave))) const int world_pe = context_enter(handle, pe);        \
    (pe) = world_pe

/* The caller ends: a quiet on its default context, and all others are destroyed. */
void context_finish(void);

void context_destroy_all_of(shmem_team_t team);
