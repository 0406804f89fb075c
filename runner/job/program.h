/* Inspecting a user's program before it is loaded. */
#ifndef ORRERY_JOB_PROGRAM_H
#define ORRERY_JOB_PROGRAM_H

#include "runner/job/stacks.h"

typedef struct program {
    const char *path; /* absolute */
    const char *sha256;
    bool built_for_orrery, built_for_smpi;
    bool uses_shmem, starts_mpi;
    bool is_counted;      /* not built with --no-count */
    bool reports_metrics; /* through orrery_metric() */
} program_t;

/* Checks that the file was built for the stack. Each file is read once. NULL on error. */
const program_t *program_inspect(const char *path, const stack_entry_t *stack, place_t place,
                                 GError **error);

#endif
