/* The start and end of the program. */
#include "cape_sim/include/cape_prelude.h"
#include "cape_sim/runtime/calls.h"
#include "cape_sim/runtime/stacks.h"
#include "cape_sim/runtime/timing.h"
#include "cape_sim/runtime/tracker.h"
#include "runtime/libc/common/by_hand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The C library fixes the name. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
typedef int main_t(int, char **, char **);
EXPORT int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                             void *loader_fini, void *stack_end);

static struct {
    main_t *main_function;
    int argc;
    char **argv;
    void *init, *fini, *loader_fini, *stack_end;
} start;

/* Before the program's own libraries start, and after they end. */
__attribute__((constructor)) static void attach(void)
{
    calls_attach();
    setvbuf(stdout, NULL, _IOLBF, 0);
}

__attribute__((destructor)) static void report_exit(void)
{
    if (monitor_link != NULL) {
        monitor_call((call_t){.kind = CALL_EXITING});
        monitor_link = NULL;
    }
}

static void run_program(void)
{
    FIND_REAL(__libc_start_main);
    timing_start();
    real(start.main_function, start.argc, start.argv, start.init, start.fini, start.loader_fini,
         start.stack_end);
}

static void move_arguments(char **argv)
{
    size_t bytes = 1;
    for (char **argument = argv; *argument != NULL; argument++) {
        bytes += strlen(*argument) + 1;
    }
    char *next = runtime_reserve(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    for (; *argv != NULL; argv++) {
        const char *text = *argv;
        *argv = next;
        next = stpcpy(next, text) + 1;
    }
}

/* The kernel's stack starts at a place that depends on the environment. So would the pages that a
 * region writes, and the work of reading the arguments. */
int __libc_start_main(main_t *main_function, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    if (monitor_link == NULL) {
        by_hand_run_as_one_rank(argv);
    }
    timing_stop();
    move_arguments(argv);
    start = (__typeof__(start)){main_function, argc, argv, init, fini, loader_fini, stack_end};
    tracker_catch_faults();
    stack_allow(STACK_SEQUENTIAL, true);
    stack_run(STACK_SEQUENTIAL, run_program);
    abort();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

void cape_translated(void)
{
}
