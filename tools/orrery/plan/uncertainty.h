/* Every run is repeated at the corners of the uncertain parameters' ranges. */
#ifndef ORRERY_PLAN_UNCERTAINTY_H
#define ORRERY_PLAN_UNCERTAINTY_H

#include "config/scenario/uncertain.h"
#include "tools/orrery/plan/plan.h"

/* Adds the extra runs. */
bool uncertainty_add_runs(plan_t *plan, GError **error);

#endif
