/* The operating system takes each rank's CPU away now and then. */
#ifndef ORRERY_ENGINE_NOISE_H
#define ORRERY_ENGINE_NOISE_H

#include "models/engine/engine.h"

#include <stdint.h>

/* Call before any thread has run. */
void noise_init(uint32_t seed, double mean_period, double duration);

/* The rank's clock has passed its next detour while it waited. */
COLD void noise_end_wait(thread_t *thread);

#endif
