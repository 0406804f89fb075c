/* Scenarios expanded into runs, with everything checked that can be before they start. */
#ifndef ORRERY_SCENARIO_PLAN_H
#define ORRERY_SCENARIO_PLAN_H

#include "runner/job/run.h"
#include "runner/scenario/scenario.h"

typedef struct plan {
    study_t *study; /* with results that are yet to be run */
    GPtrArray *runs;
} plan_t;

/* `overrides` is the layer of --set. NULL on error. */
plan_t *plan_make(const GPtrArray *scenarios, const GPtrArray *overrides, GError **error);

/* Checks figures and claims against the runs (requests.c). Overrides may rightly remove the runs
 * that one is about; with `lenient`, the report then leaves it out and says so. */
bool plan_check_requests(const plan_t *plan, bool lenient, GError **error);

/* Fill in the study's parameter sheets and notes (annotate.c), before and after the runs. */
void plan_describe_machines(const plan_t *plan);
void plan_note_idle_settings(const plan_t *plan);

#endif
