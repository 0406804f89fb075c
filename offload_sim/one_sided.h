#pragma once

#include "models/libraries/mpi/device.h"

/* Has the processors serve MPI's windows. */
void one_sided_open(const params_t *params);
