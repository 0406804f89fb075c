#ifndef ORRERY_MPI_HOST_H
#define ORRERY_MPI_HOST_H

#include "models/mpi/device.h"

extern const device_t mpi_host_device;

#endif
