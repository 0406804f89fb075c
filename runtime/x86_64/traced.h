/* The registers of a traced thread that has stopped at a system call. */
#pragma once

#include <linux/audit.h>
#include <sys/user.h>

#define SECCOMP_ARCHITECTURE AUDIT_ARCH_X86_64

typedef struct user_regs_struct registers_t;

static inline unsigned long long *traced_argument(registers_t *registers, int position)
{
    unsigned long long *const places[] = {&registers->rdi, &registers->rsi, &registers->rdx,
                                          &registers->r10, &registers->r8};
    return places[position];
}

static inline unsigned long long traced_call(const registers_t *registers)
{
    return registers->orig_rax;
}

static inline unsigned long long *traced_result(registers_t *registers)
{
    return &registers->rax;
}

/* The stack is unused below this, past the red zone. */
static inline unsigned long long traced_free_stack(const registers_t *registers)
{
    return registers->rsp - 128;
}
