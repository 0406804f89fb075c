/* The block-message schedule: one step of a regular operation. Both ends work out which blocks pass
 * between them, so building it sends nothing, and all that is for one peer goes as one message.
 *
 *   post the receives; for each peer: pack, send; copy what stays; for each peer: wait, unpack
 *
 * A runtime that may leaves out the packing of a message that is contiguous in the array. */
#pragma once

#include "models/libraries/adlib/plan.h"
#include "models/libraries/adlib/strips.h"

typedef struct block_schedule block_schedule_t;

/* Elements of an array: every combination of the slots in each dimension's strips. */
typedef struct patch {
    const adlib_array_t *array;
    const strip_t *strips[ADLIB_MOST_DIMENSIONS];
    guint counts[ADLIB_MOST_DIMENSIONS];
} patch_t;

typedef enum direction {
    OUTGOING,
    INCOMING
} direction_t;

/* Adds a step to the plan, which owns it. */
block_schedule_t *block_schedule_new(plan_t *plan, adlib_type_t type);

/* Both ends must add their patches in the same order. The peer may be the caller. */
void block_schedule_add(block_schedule_t *step, direction_t direction, int peer,
                        const patch_t *patch);

/* Messages go in the order of their first patches, or after this from the next rank round, so that
 * no peer gets all at once. */
void block_schedule_stagger(block_schedule_t *step);

/* Adds all that remapping one array to another of the same shape takes; see remap.c. */
void block_schedule_add_remap(block_schedule_t *step, const adlib_array_t *to,
                              const adlib_array_t *from);
