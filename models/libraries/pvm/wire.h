/* Messages between tasks, as fragments on the NIC. */
#pragma once

#include "models/hardware/nic/port.h"
#include "models/libraries/pvm/buffer.h"

/* Sends the buffer's content to each of those tasks in turn. */
void pvm_wire_send(pvm_buffer_t *buffer, const int *tids, int count, int tag);

/* Waits until all that the caller has sent has arrived. */
void pvm_wire_flush(void);

/* A packet for a task's inbox. Taking it adds the message to the task's arrivals and sets the flag;
 * either may be NULL. */
port_message_t *pvm_wire_packet(size_t bytes, pvm_buffer_t *message, bool *flag);

/* Takes one packet, and waits for it if the deadline is still ahead; the caller must see to being
 * woken then. False once nothing more can have arrived by the deadline. */
bool pvm_wire_take(double deadline);
