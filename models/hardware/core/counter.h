/* Between the emulator and the counting code that the compiler wrappers link into each program. */
#pragma once

#include <stdint.h>

/* Work is counted in bytes of machine code executed. This many make one operation, which takes
 * 1 / cpu.speed; docs/compute-time.md has the method. */
#define COUNTER_BYTES_PER_OPERATION 4

/* No two calls are closer than this, so a table of weights needs one entry for each such span. */
#define COUNTER_CODE_BYTES_PER_ENTRY 4

#pragma GCC visibility push(default)

/* Per thread, so that only the thread that calls MPI is charged, and repeatably. Taken as signed,
 * it counts up from below zero; the program calls orrery_turn_ended() when it is not negative. */
extern _Thread_local uint64_t orrery_work __attribute__((tls_model("initial-exec")));

void orrery_turn_ended(void);

/* The size of the basic block after each call of `callback`, by that call's return address. Where
 * the run does not count, the calls are also taken out of the code. */
const uint16_t *orrery_block_weights(unsigned char *code, const unsigned char *code_end,
                                     uintptr_t callback);

#pragma GCC visibility pop
