/* What the NIC tells a rank, through its inbox. */
#pragma once

#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/device.h"

typedef struct completion {
    device_request_t *request; /* NULL if it only says that a probe may now succeed */
    void *staged;              /* a system buffer, for the rank to copy from and free */
    bool is_withdrawn;
    bool is_never_fetched; /* a withdrawn send, whose own completion will not come */
} completion_t;

static inline completion_t *completion_of(port_message_t *message)
{
    return (completion_t *)(void *)message->header;
}

static inline port_message_t *completion_new(int peer, completion_t completion)
{
    port_message_t *message = port_message_new(0);
    message->source = peer;
    *completion_of(message) = completion;
    return message;
}
