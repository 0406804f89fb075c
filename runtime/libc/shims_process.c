/* The start and end of a program, as the start and end of a rank. */
#include "runtime/libc/common/by_hand.h"
#include "runtime/libc/shims.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The C library has these under names that are reserved for it.
 * NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
typedef int main_t(int, char **, char **);
EXPORT int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                             void *loader_fini, void *stack_end);
EXPORT int __cxa_atexit(void (*function)(void *), void *argument, void *module);

typedef struct exit_handler {
    void (*function)(void *);
    void *argument;
    struct exit_handler *next;
} exit_handler_t;

static pid_t launcher_pid;

int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    FIND_REAL(__libc_start_main);
    if (thread_self != NULL) {
        rank_run_main(main_function);
    }
    if (dlsym(RTLD_DEFAULT, "orrery_is_launcher") == NULL) {
        by_hand_run_as_one_rank(argv);
    }
    launcher_pid = getpid();
    return real(main_function, argc, argv, init, fini, loader_fini, stack_end);
}

/* Serves atexit() and C++ destructors, which must run while their rank can still call MPI. */
int __cxa_atexit(void (*function)(void *), void *argument, void *module)
{
    FIND_REAL(__cxa_atexit);
    libc_state_t *state = shims_caller();
    /* A shared library outlives any one rank. */
    if (state == NULL || program_locate(module).module == NULL) {
        return real(function, argument, module);
    }
    exit_handler_t handler = {function, argument, state->exit_handlers};
    state->exit_handlers = g_memdup2(&handler, sizeof handler);
    return 0;
}

/* A child that the program has forked is a real process, and really exits. */
static libc_state_t *exiting_rank(void)
{
    return getpid() == launcher_pid ? shims_caller() : NULL;
}

EXPORT void exit(int status)
{
    FIND_REAL(exit);
    libc_state_t *state = exiting_rank();
    if (state == NULL) {
        real(status);
        abort();
    }
    while (state->exit_handlers != NULL) {
        g_autofree exit_handler_t *handler = state->exit_handlers;
        state->exit_handlers = handler->next;
        handler->function(handler->argument);
    }
    rank_exit(status);
}

EXPORT void _exit(int status)
{
    FIND_REAL(_exit);
    if (exiting_rank() != NULL) {
        rank_exit(status);
    }
    real(status);
    abort();
}

EXPORT void _Exit(int status)
{
    _exit(status);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
