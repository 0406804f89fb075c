/* The data schedule, for elements that only one end knows about.
 *
 *   build     every requester sends each holder its requests, if only an empty list
 *   execute   pick elements; one message for each peer that has any; place them
 *
 * Building takes a message from each rank of one array to each of the other, and a cost for each
 * element at both ends. Executing is as in a block-message step. */
#pragma once

#include "models/libraries/adlib/plan.h"

typedef struct data_schedule data_schedule_t;

/* Places an element by overwriting. */
#define OPERATOR_REPLACE ((adlib_operator_t)0)

/* Adds a step to the plan, which owns it. The requests are the gets of `to`'s holders, or if `puts`
 * those of `from`'s. */
data_schedule_t *data_schedule_new(plan_t *plan, const adlib_array_t *to, const adlib_array_t *from,
                                   bool puts, adlib_operator_t op);

/* Offsets are in elements. Puts to one element take effect by their `order`. */
void data_schedule_request(data_schedule_t *step, int peer, long own_offset, long peer_offset,
                           long order);

/* Collective: tells the holders what is wanted of them. */
void data_schedule_exchange(data_schedule_t *step);
