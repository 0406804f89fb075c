/* From one choice of values to one run. */
#pragma once

#include "tools/orrery/plan/choice.h"

/* The run's result gets a cell for every value that it uses. NULL on error. */
run_t *resolve_run(choice_t *choice, GError **error);

/* invocation.c: steps of that. A built-in program's arguments need the stack and the machine. */
bool resolve_program(choice_t *choice, run_t *run, GError **error);
bool resolve_app_arguments(choice_t *choice, run_t *run, GError **error);
bool resolve_files(choice_t *choice, run_t *run, GError **error);
