/* Slurm's commands. All jobs of one result folder have the same name, by which they are found. */
#ifndef ORRERY_SWEEP_SLURM_H
#define ORRERY_SWEEP_SLURM_H

#include "support/error.h"

typedef struct slurm {
    const char *job_name;
    GPtrArray *options; /* for sbatch */
    guint array_size;   /* the most tasks in one array */
} slurm_t;

typedef struct slurm_status {
    const char *state, *reason; /* as squeue has them: "PENDING", "Priority" */
    bool has_ended;
} slurm_status_t;

/* Checks that Slurm answers, takes such jobs, and has none for this folder. NULL on error. */
const slurm_t *slurm_connect(const char *folder, const GPtrArray *options, GError **error);

/* Submits slurm_task.sh with those arguments for indices such as "0,2,3". Returns the job's ID, or
 * NULL on error. */
const char *slurm_submit(const slurm_t *slurm, const char *indices, const GPtrArray *arguments,
                         GError **error);

/* The status of each task that Slurm still knows, by "JOB_INDEX". NULL on error. */
GHashTable *slurm_list(const slurm_t *slurm, GError **error);

/* Returns when the tasks have ended, or are taking long to. */
bool slurm_cancel(const slurm_t *slurm, GError **error);

#endif
