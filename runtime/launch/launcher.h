/* A launcher's end of contract.h, for both Orrery's stacks and SimGrid's. */
#pragma once

#include "runtime/launch/contract.h"

/* Set by launcher_attach(). */
extern launch_t *launch;

/* Exits with a hint if the launcher was started by hand. */
void launcher_attach(void);

static inline double launcher_param(param_id_t id)
{
    return param_read(&launch->params, id);
}

/* SimGrid's command line, up to and including the platform. More options may be added. */
GPtrArray *launcher_simgrid_arguments(const char *executable);
void launcher_add_simgrid_option(GPtrArray *arguments, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes SimGrid take links as they are written, with no corrections for TCP. */
void launcher_add_neutral_network(GPtrArray *arguments);

/* Once SimGrid has read them, so that the program does not inherit them. */
void launcher_close_inputs(void);

/* Records the outcome; a failure also ends the process, and only the first one counts. */
void launcher_finish(void);
G_NORETURN void launcher_fail(int exit_status, const char *message);

/* Saves the output that ranks hold, before a failure ends the process. It may be NULL. */
extern void (*launcher_flush_ranks)(void);

/* Reports a crash to the orrery command as that of the running rank, and saves buffered output. */
typedef const char *crash_locator_t(void *context);
void launcher_catch_crashes(crash_locator_t *locate); /* which may be NULL */
