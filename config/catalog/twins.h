/* Which built-in programs have a form for a stack without MPI. */
#pragma once

#include "config/catalog/apps.h"

/* MPI, unless the app has no form for it. */
interface_t app_interface(const app_t *app);

/* Whether the stack can run the app, and that value of one of its settings. */
bool app_check_stack(const app_t *app, const stack_entry_t *stack, place_t place, GError **error);
bool app_check_setting(const app_t *app, const stack_entry_t *stack, const char *name,
                       const char *value, place_t place, GError **error);
