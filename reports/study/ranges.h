/* The ranges of a sweep in which something holds, in words. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct range_point {
    double position;
    const char *label;
    bool holds;
} range_point_t;

void ranges_add(GPtrArray *points, double position, const char *label, bool holds);

/* "8 B, 512 B to 2 KiB": the points that hold, with neighbours joined if `are_ordered`, which
 * also sorts them. Empty if none holds. */
const char *ranges_describe(GPtrArray *points, bool are_ordered);
