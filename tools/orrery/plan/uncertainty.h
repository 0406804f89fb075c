/* Every run is repeated at the corners of the uncertain parameters' ranges. */
#pragma once

#include "config/scenario/uncertain.h"
#include "tools/orrery/plan/plan.h"

/* Adds the extra runs. */
bool uncertainty_add_runs(plan_t *plan, GError **error);
