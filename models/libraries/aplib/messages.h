/* The messages inside collectives. They take the same way as a program's own. */
#pragma once

#include "models/libraries/aplib/ring.h"

void message_send(const signature_t *signature, int cell, const void *data, size_t bytes);

/* Fails if that cell's next such message has another signature. */
void message_receive(const signature_t *signature, int cell, void *buffer);
