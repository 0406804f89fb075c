#ifndef ORRERY_OFFLOAD_MPI_OFFLOAD_H
#define ORRERY_OFFLOAD_MPI_OFFLOAD_H

#include "models/libraries/mpi/device.h"

extern const device_t mpi_offload_device;

#endif
