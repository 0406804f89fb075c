/* A run as an OS process. */
#pragma once

#include "runtime/launch/contract.h"
#include "tools/orrery/run/run.h"

typedef enum child_mode {
    CHILD_ATTACHED, /* shares this process's folder and standard streams */
    CHILD_DETACHED, /* works in the run's own folder, which also gets its output */
    CHILD_QUIET,    /* works in this process's folder, and its output is dropped */
    CHILD_PROBE     /* runs nothing; only has SimGrid load the platform and find its routes */
} child_mode_t;

typedef struct child {
    run_t *run;
    child_mode_t mode;
    const char *folder; /* of the run's own files; NULL if it has none */
    GPid pid;
    launch_t *launch;

    /* The pool holds these open, or else they are -1. */
    int folder_fd;   /* so that it notices if the folder is replaced */
    int lifeline[2]; /* closing this pipe kills the process's group */

    double start_time, deadline; /* on child_now()'s clock */
    const char *stopped_as;      /* the status to record if this process killed it */
} child_t;

double child_now(void);

/* The caller fills in the first three fields. A failure to start is recorded in the run's result.
 */
bool child_start(child_t *child);

void child_stop(child_t *child, const char *status);

/* Turns what the process left, and its wait status, into the run's result. */
void child_collect(child_t *child, int wait_status);

/* Has SimGrid try a platform that is too free in form for Orrery's own checks. */
bool child_probe(const run_t *run, GError **error);
