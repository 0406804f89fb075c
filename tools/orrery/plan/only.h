#pragma once

#include "tools/orrery/plan/plan.h"

/* Leaves the runs that the --only options pick: for each key, those with any of its values. Each
 * item of `choices` is a mapping of one key. The plan must have no extra runs yet. */
bool only_narrow(plan_t *plan, const GPtrArray *choices, GError **error);
