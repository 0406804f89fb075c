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
EXPORT int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *module);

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

/* NULL unless the module is the calling rank's. A shared library outlives any one rank. */
static libc_state_t *owner_of(const void *module)
{
    return shims_caller() != NULL && loader_locate(module).module != NULL ? shims_caller() : NULL;
}

static int add_handler(exit_handler_t **list, void (*function)(void *), void *argument)
{
    exit_handler_t handler = {function, argument, *list};
    *list = g_memdup2(&handler, sizeof handler);
    return 0;
}

static void run_handlers(exit_handler_t **list)
{
    while (*list != NULL) {
        g_autofree exit_handler_t *handler = *list;
        *list = handler->next;
        handler->function(handler->argument);
    }
}

/* Serves atexit() and C++ destructors, which must run while their rank can still call MPI. */
int __cxa_atexit(void (*function)(void *), void *argument, void *module)
{
    FIND_REAL(__cxa_atexit);
    libc_state_t *state = owner_of(module);
    return state != NULL ? add_handler(&state->exit_handlers, function, argument)
                         : real(function, argument, module);
}

int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *module)
{
    FIND_REAL(__cxa_thread_atexit_impl);
    libc_state_t *state = owner_of(module);
    return state != NULL ? add_handler(&state->thread_handlers, function, argument)
                         : real(function, argument, module);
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
    run_handlers(&state->thread_handlers);
    run_handlers(&state->exit_handlers);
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
