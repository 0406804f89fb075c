#pragma once

#include "config/platform/machine.h"

/* Whether Orrery's fabric is to find the machine's routes by itself. */
bool outline_suits(const machine_t *machine);

/* Appends the platform's one zone. */
void outline_write(GString *text, const machine_t *machine);
