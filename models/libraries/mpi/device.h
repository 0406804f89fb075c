/* The public device.h, for the devices that are built in and so read the parameters directly. */
#pragma once

#include "config/params/params.h"
#include "models/libraries/mpi/include/device.h"
