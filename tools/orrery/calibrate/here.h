/* Measures the machine that Orrery runs on. Each function fills in the parameters of its part. */
#pragma once

#include "config/params/params.h"
#include "tools/orrery/calibrate/stopwatch.h"

/* The first of each pair adds what is to be timed, and the second draws the conclusions. */
void here_plan_core(GPtrArray *list);
void here_conclude_core(params_t *here);
bool here_plan_memory(const params_t *here, GPtrArray *list, GError **error);
void here_conclude_memory(params_t *here);
