/* Sorts x86-64's instructions into the core model's operations. */
#pragma once

#include "models/hardware/core/model/instruction.h"

/* By its mnemonic, for one that does not branch. `is_vector`: it has x87, vector or mask registers.
 */
operation_t operation_named(const char *name, bool is_vector);
