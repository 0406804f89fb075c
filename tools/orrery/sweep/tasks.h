/* A sweep on Slurm. Each task of a job array is a shard, so one that is lost just starts again. */
#pragma once

#include "tools/orrery/sweep/slurm.h"
#include "tools/orrery/sweep/sweep.h"

#define TASK_LOGS_NAME "orrery-tasks"

/* Has the shards, which are lists of runs, made by tasks, and reads their results from the folder.
 * No task is left afterwards, even on error or interruption, unless Slurm cannot be reached. */
bool tasks_run(sweep_t *sweep, const slurm_t *slurm, const GPtrArray *shards, GError **error);
