/* Which built-in programs have a form for the shmem stack. */
#ifndef ORRERY_JOB_SHMEM_APPS_H
#define ORRERY_JOB_SHMEM_APPS_H

#include "runner/job/apps.h"

bool app_is_only_for_shmem(const app_t *app);

/* Whether the stack can run the app, and that value of one of its settings. */
bool app_check_stack(const app_t *app, const stack_entry_t *stack, place_t place, GError **error);
bool app_check_setting(const app_t *app, const stack_entry_t *stack, const char *name,
                       const char *value, place_t place, GError **error);

#endif
