/* What the rest of Orrery needs to know of the host's processor. */
#pragma once

#include <stddef.h>
#include <ucontext.h>

enum {
    CACHE_LINE_BYTES = 64,
    HOST_PAGE_BYTES = 4096
};

#define ROUND_TO_PAGES(bytes) (((bytes) + HOST_PAGE_BYTES - 1) / HOST_PAGE_BYTES * HOST_PAGE_BYTES)

/* Asks for that memory, without waiting for it. GCC drops a function that only calls
 * __builtin_prefetch. */
static inline void prefetch(const void *start, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES) {
        __asm__ volatile("prefetcht0 %a0" : : "p"((const char *)start + at));
    }
}

/* Of the code that a signal interrupted. */
static inline long signal_stack_pointer(const ucontext_t *context)
{
    return (long)context->uc_mcontext.gregs[REG_RSP];
}

static inline const void *signal_instruction(const ucontext_t *context)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register */
    return (const void *)context->uc_mcontext.gregs[REG_RIP];
}
