/* From an ended process to a result. */
#pragma once

#include "tools/orrery/run/child.h"

#define OUTCOME_STDOUT "stdout.txt"
#define OUTCOME_STDERR "stderr.txt"

void outcome_record(const child_t *child, int wait_status);

/* Marks the run, and drops its metrics: a failed run must never look like a result. */
void outcome_fail(run_t *run, const char *status, int exit_status, const char *message);
