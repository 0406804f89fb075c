/* Measures the machine that Orrery runs on. Each function fills in the parameters of its part. */
#pragma once

#include "config/params/params.h"
#include "tools/orrery/calibrate/stopwatch.h"

/* Those that are not measured stay NaN. */
typedef struct here {
    double values[PARAM_COUNT];
} here_t;

/* What the system says of its cores, caches and pages. */
bool here_read_shape(here_t *here, GError **error);

/* The first of each pair adds what is to be timed, and the second draws the conclusions. */
void here_plan_core(GPtrArray *list);
void here_conclude_core(here_t *here);
bool here_plan_memory(const here_t *here, GPtrArray *list, GError **error);
void here_conclude_memory(here_t *here);
