#pragma once

#include "models/libraries/pvm/buffer.h"

/* Waits for a collective's message, and returns it for the caller to free. It leaves the active
 * buffers alone, and takes no notice of pvm_recvf. */
pvm_buffer_t *pvm_receive_block(int tid, int tag);

/* For a task that waits in a receive: " from ... with tag ...". */
void pvm_receive_describe(const pvm_task_t *task, GString *text);
