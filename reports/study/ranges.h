/* Where along a sweep a claim holds, in words. */
#ifndef ORRERY_STUDY_RANGES_H
#define ORRERY_STUDY_RANGES_H

#include <glib.h>
#include <stdbool.h>

typedef struct station {
    double position;
    const char *label;
    bool holds;
} station_t;

void stretch_add(GPtrArray *stations, double position, const char *label, bool holds);

/* "8 B, 512 B to 2 KiB": the stations that hold, with neighbours joined if `are_ordered`, which
 * also sorts them. Empty if none holds. */
const char *stretch_describe(GPtrArray *stations, bool are_ordered);

#endif
