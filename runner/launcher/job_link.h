/* A launcher's end of the job, for both Orrery's stacks and SimGrid's. */
#ifndef ORRERY_LAUNCHER_JOB_LINK_H
#define ORRERY_LAUNCHER_JOB_LINK_H

#include "runner/job/job.h"

/* Set by job_attach(). */
extern job_t *job;

/* Exits with a hint if the launcher was started by hand. */
void job_attach(void);

static inline double job_param(param_id_t id)
{
    return job->params.values[id];
}

/* SimGrid's command line, up to and including the platform. More options may be added. */
GPtrArray *job_simgrid_arguments(const char *executable, size_t extra_stack);
void job_add_simgrid_option(GPtrArray *arguments, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes SimGrid take links as they are written, with no corrections for TCP. */
void job_add_neutral_network(GPtrArray *arguments);

/* Once SimGrid has read them, so that the program does not inherit them. */
void job_close_inputs(void);

/* Records the outcome; a failure also ends the process, and only the first one counts. */
void job_finish(void);
G_NORETURN void job_fail(int exit_status, const char *message);

/* Reports a crash to the runner as that of the running rank, and saves buffered output. */
void job_catch_crashes(void);

#endif
