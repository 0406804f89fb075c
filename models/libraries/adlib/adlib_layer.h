/* Adlib as the launcher sees it. */
#ifndef ORRERY_ADLIB_ADLIB_LAYER_H
#define ORRERY_ADLIB_ADLIB_LAYER_H

#include "models/libraries/mpi/device.h"

/* The times of adlib_times(), as means over the ranks; nothing if the program never used Adlib. */
void adlib_layer_report(metric_sink_t report);

#endif
