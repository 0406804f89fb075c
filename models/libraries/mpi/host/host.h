#ifndef ORRERY_HOST_HOST_H
#define ORRERY_HOST_HOST_H

#include "models/libraries/mpi/device.h"

extern const device_t mpi_host_device;

#endif
