/* Linked into each program and library, whose every basic block starts with a call to here. */
#include "models/hardware/core/counter.h"

#include <stddef.h>

/* The compiler and linker fix the names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
extern unsigned char _init[] __attribute__((visibility("hidden")));
extern unsigned char _fini[] __attribute__((visibility("hidden")));
void __sanitizer_cov_trace_pc(void);

static const uint16_t *weights;

/* Apart, so that the usual path saves no registers. The first block goes uncounted. */
__attribute__((noinline, cold)) static void find_weights(void)
{
    weights = orrery_block_weights(_init, _fini, (uintptr_t)__sanitizer_cov_trace_pc);
}

void __sanitizer_cov_trace_pc(void)
{
    if (weights == NULL) {
        find_weights();
        return;
    }
    size_t offset = (size_t)((unsigned char *)__builtin_return_address(0) - _init);
    orrery_work += weights[offset / COUNTER_CODE_BYTES_PER_ENTRY];
    if ((int64_t)orrery_work >= 0) {
        orrery_turn_ended();
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
