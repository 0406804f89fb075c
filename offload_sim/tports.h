/* Tagged message ports: the protocol that a processor runs for its ranks. The running rank calls
 * these, and each issues one command. Requests end by the completions of completion.h. */
#pragma once

#include "models/libraries/mpi/device.h"

void tports_open(const params_t *params);

/* Returns whether a completion will follow; if not, the command has taken the data along. */
bool tports_send(device_request_t *request);

void tports_receive(device_request_t *request);

/* A completion follows, which says whether the message was still unmatched. */
void tports_withdraw(device_request_t *send);

/* These two wait for their answer. */
bool tports_probe(device_request_t *request, bool claim);
bool tports_unpost(device_request_t *receive);
