#ifndef ORRERY_LAUNCHER_DEVICES_H
#define ORRERY_LAUNCHER_DEVICES_H

#include "models/mpi/device.h"

/* The MPI device of each stack, in the order of stacks.def. */
extern const device_t *const stack_devices[];

#endif
