/* Slurm's commands. All jobs of one result folder have the same name, by which they are found. */
#pragma once

#include "support/error.h"

typedef struct slurm {
    const char *job_name;
    const char *clusters; /* as --clusters takes them; NULL for the local one */
    const char *local_cluster;
    GPtrArray *options; /* for sbatch */
    guint array_size;   /* the most tasks in one array */
} slurm_t;

typedef enum slurm_phase {
    SLURM_RUNNING,
    SLURM_WAITING,
    SLURM_HELD,  /* by a person, who is to release it */
    SLURM_STUCK, /* Slurm keeps it, but will never start it */
    SLURM_ENDED
} slurm_phase_t;

typedef struct slurm_status {
    slurm_phase_t phase;
    const char *cause; /* squeue's state, or for a pending task its reason */
} slurm_status_t;

/* Refuses an option of sbatch with which tasks could not be followed, or would differ from runs
 * made here. */
bool slurm_check_option(const char *option, GError **error);

/* Checks that Slurm answers, takes such jobs, and has none for this folder. NULL on error. */
const slurm_t *slurm_connect(const char *folder, const GPtrArray *options, GError **error);

/* Submits slurm_task.sh with those arguments for indices such as "0,2,3". Returns the job's ID, or
 * NULL on error. Of several clusters, the one that takes the job is used from then on. */
const char *slurm_submit(slurm_t *slurm, const char *indices, const GPtrArray *arguments,
                         GError **error);

/* The status of each task that Slurm still knows, by "JOB_INDEX". NULL on error. */
GHashTable *slurm_list(const slurm_t *slurm, GError **error);

bool slurm_cancel_task(const slurm_t *slurm, const char *id, GError **error);

/* A command of Slurm's as a user would have to type it for these tasks' cluster. */
const char *slurm_spell_command(const slurm_t *slurm, const char *name);

/* Returns when the tasks have ended, or are taking long to. */
bool slurm_cancel(const slurm_t *slurm, GError **error);
