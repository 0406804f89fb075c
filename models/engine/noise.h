/* The operating system takes each thread's CPU away now and then. */
#pragma once

#include "models/engine/engine.h"

#include <stdint.h>

/* Call before any thread has run. */
void noise_init(uint32_t seed, double mean_period, double duration);
void noise_add_thread(thread_t *thread);

/* The thread's clock has passed its next detour while it waited. */
COLD void noise_end_wait(thread_t *thread);
