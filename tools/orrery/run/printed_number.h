/* The number that a metric's pattern found in a program's output. */
#pragma once

#include "support/error.h"

/* The group caught the bytes from `start` to `end`. If those are part of a number, it is read
 * whole, unless the pattern puts a separator right beside the group. */
bool printed_number_read(const char *output, int start, int end, const char *pattern, double *value,
                         GError **error);
