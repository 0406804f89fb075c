#include "runtime/x86_64/context.h"

#include <stdint.h>

enum {
    SAVED_REGISTERS = 6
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

context_t *context_new(void *stack_top, void (*run)(void))
{
    /* As if `run` had been called from address 0, where unwinders stop. */
    uintptr_t *words = stack_top;
    words[-1] = 0;
    words[-2] = (uintptr_t)run;
    return (context_t *)(words - 2 - SAVED_REGISTERS);
}
