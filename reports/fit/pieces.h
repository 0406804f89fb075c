/* Where to cut a sweep of sizes so that a line for each part, at each number of ranks, fits best.
 */
#pragma once

#include "reports/fit/model.h"

/* Finds the cut into `pieces` ranges, of at least MODEL_LEAST_VALUES sizes each, with the least sum
 * of squared relative errors. `samples` are by rising size. False if they have too few sizes. */
bool pieces_cut(const GArray *samples, guint pieces, range_t *ranges);
