/* The environment variables that a run starts with. */
#ifndef ORRERY_JOB_ENVIRONMENT_H
#define ORRERY_JOB_ENVIRONMENT_H

#include "runner/job/job.h"

/* This process's own, with what the job needs. The caller frees them with g_strfreev(). */
char **environment_for(const job_t *job);

#endif
