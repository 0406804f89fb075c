/* liborrery comes before the C library for built-in programs, which share the emulator's, and for a
 * program that is started by hand. */
#include "models/hardware/core/cpu.h"
#include "runtime/launch/launch.h"
#include "runtime/libc/common/by_hand.h"

#include <stdlib.h>
#include <unistd.h>

/* The C library has these under names that are reserved for it.
 * NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
EXPORT int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                             void *loader_fini, void *stack_end);

int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    FIND_REAL(__libc_start_main);
    if (dlsym(RTLD_DEFAULT, "orrery_is_launcher") == NULL) {
        by_hand_run_as_one_rank(argv);
    }
    return real(main_function, argc, argv, init, fini, loader_fini, stack_end);
}

EXPORT void exit(int status)
{
    FIND_REAL(exit);
    if (cpu_program_has_control()) {
        rank_exit(status);
    }
    real(status);
    abort();
}

EXPORT void _exit(int status)
{
    FIND_REAL(_exit);
    if (cpu_program_has_control()) {
        rank_exit(status);
    }
    real(status);
    abort();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
