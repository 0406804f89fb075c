#include "runtime/x86_64/context.h"

#include <stdint.h>
#include <sys/mman.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum {
    PAGE_BYTES = 4096
};

/* It makes one call and one return, so the CPU goes on predicting the returns of ranks that stopped
 * in the same place. Unwinders find no caller, since the stack under them has changed. */
__attribute__((naked, noinline)) void context_switch(__attribute__((unused)) context_t **saved,
                                                     __attribute__((unused))
                                                     context_t *const *lender,
                                                     __attribute__((unused))
                                                     context_t *(*choose)(void))
{
    __asm__(".cfi_undefined rip\n"
            "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
            "mov %rsp, (%rdi)\n"
            "mov (%rsi), %rsp\n"
            "and $-16, %rsp\n"
            "call *%rdx\n"
            "mov %rax, %rsp\n"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
            "ret");
}

bool context_guard_stack(size_t useful_bytes, bool may_take_maps)
{
    char *end = (char *)__builtin_frame_address(0) - useful_bytes;
    char *guard = end - (uintptr_t)end % PAGE_BYTES - PAGE_BYTES;
    return madvise(guard, PAGE_BYTES, MADV_GUARD_INSTALL) == 0 || !may_take_maps ||
           mprotect(guard, PAGE_BYTES, PROT_NONE) == 0;
}
