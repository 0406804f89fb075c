/* Between remote.c and hardware.c. */
#pragma once

#include "models/hardware/nic/port.h"
#include "models/libraries/shmem/remote.h"

extern const params_t *remote_params;

/* Sends the message as a put, whose `land` writes its payload where it belongs. */
void remote_send_put(int pe, port_message_t *message, void (*land)(port_message_t *message),
                     void *where, bool blocks);

/* The `where` of such a message. */
void *remote_where(port_message_t *message);

/* The message has reached that PE, and writes as many bytes as it is long. */
void remote_land(const port_message_t *message, int pe, void *to, const void *from);
