/* Adlib as the launcher sees it. */
#pragma once

#include "models/libraries/mpi/device.h"

/* The times of adlib_times(), as means over the ranks; nothing if the program never used Adlib. */
void adlib_layer_report(metric_sink_t report);
