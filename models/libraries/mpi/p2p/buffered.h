/* Buffered sends. An attached buffer sets how much may be under way, but the copies are kept
 * elsewhere, so it never fragments. */
#pragma once

#include "models/libraries/mpi/p2p/message.h"

/* Sends a copy that counts against the attached buffer until it has gone. */
G_GNUC_NO_INLINE int buffered_send(const message_t *message, struct buffered **buffered);
device_request_t *buffered_transfer(struct buffered *buffered);
void buffered_release(struct buffered *buffered);

/* Flushes and forgets the buffer of that communicator or session, if it has one. */
void buffered_detach(int owner);
