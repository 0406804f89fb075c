/* Rounding, traps and exception flags. They belong to the host's thread, which the ranks share with
 * each other and with the emulator. <fenv.h> is too slow to use at every MPI call. */
#pragma once

#include <stdint.h>
#include <xmmintrin.h>

typedef struct float_state {
    uint32_t sse; /* MXCSR */
    uint16_t x87; /* the control word */
} float_state_t;

#define FLOAT_STATE_DEFAULT ((float_state_t){0x1f80, 0x037f})

static inline float_state_t float_state_get(void)
{
    uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (float_state_t){_mm_getcsr(), x87};
}

/* Returns the former state. Nearly all arithmetic is inexact, so that flag alone is left be. */
static inline float_state_t float_state_swap(float_state_t wanted)
{
    float_state_t former = float_state_get();
    if ((former.sse | _MM_EXCEPT_INEXACT) != (wanted.sse | _MM_EXCEPT_INEXACT)) {
        _mm_setcsr(wanted.sse);
    }
    if (former.x87 != wanted.x87) {
        __asm__ volatile("fnclex; fldcw %0" : : "m"(wanted.x87));
    }
    return former;
}
