/* Someone else's points, from a CSV file, to draw over a figure. */
#ifndef ORRERY_REPORTS_OVERLAY_H
#define ORRERY_REPORTS_OVERLAY_H

#include "models/params/units.h"

typedef struct point {
    double x, y;
} point_t;

/* Reads two columns, x and y, into an arena list of points in base units. A unit may follow each
 * number or stand in the header, as in "latency (us)"; `dimensions` gets those of the two columns.
 * NULL on error. */
GPtrArray *overlay_parse(const char *text, const char *file, dimension_t dimensions[2],
                         GError **error);

#endif
