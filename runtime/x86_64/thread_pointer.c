#include "runtime/x86_64/thread_pointer.h"

#include <asm/prctl.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HWCAP2_FSGSBASE 2

static bool has_instruction; /* Linux has allowed it since 5.9 */

__attribute__((constructor)) static void ask_kernel(void)
{
    has_instruction = (getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) != 0;
}

__attribute__((noinline)) void thread_pointer_set(void *pointer)
{
    if (has_instruction) {
        __asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
    } else {
        syscall(SYS_arch_prctl, ARCH_SET_FS, pointer);
    }
}
