#pragma once

#include <glib.h>

/* Leaves each of an array's doubles once, in order. */
void statistics_keep_distinct(GArray *values);

/* Of one or more values, which get sorted. */
double statistics_median(double *values, size_t count);

/* Of one or more values. `reach` gets the half width of its 95% confidence interval, by Student's
 * t; 0 for one value. */
double statistics_mean(const double *values, size_t count, double *reach);

/* What switching one property on adds to an outcome, as the mean over every order in which the
 * properties could be switched on: its Shapley value. `outcomes` has an entry for each set of
 * properties, indexed by a bit for each. The values of all the properties sum to the difference
 * between the last outcome and the first. */
double statistics_shapley(const double *outcomes, unsigned properties, unsigned property);
