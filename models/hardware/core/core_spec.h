/* Makes the core model's description of a core from the parameters. */
#pragma once

#include "models/hardware/core/model/spec.h"

/* The running rank's. */
core_spec_t core_spec_read(void);
