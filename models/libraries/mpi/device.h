/* The public device.h, for the devices that are built in and so read the parameters directly. */
#ifndef ORRERY_MPI_DEVICE_H
#define ORRERY_MPI_DEVICE_H

#include "config/params/params.h"
#include "models/libraries/mpi/include/device.h"

#endif
