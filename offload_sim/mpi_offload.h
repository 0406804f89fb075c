#pragma once

#include "models/libraries/mpi/device.h"

extern const device_t mpi_offload_device;
