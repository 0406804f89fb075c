/* A rank whose memory others write runs its own code in short turns, and catches up with the global
 * clock before each. That is what lets a spin on a flag end. Work is in instructions. */
#pragma once

#include "config/params/params.h"

#include <stdint.h>

/* The running rank's next turn, after a call or after a turn that it has used up. Others may run
 * first. `work_since_call` includes that turn. */
uint64_t turn_after_call(cpu_model_t model);
uint64_t turn_after_turn(cpu_model_t model, uint64_t work_since_call);
