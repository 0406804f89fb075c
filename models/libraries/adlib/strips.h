/* The indices that one coordinate holds of a range, as a few arithmetic progressions. Regular
 * schedules are built by intersecting these, and never look at single elements. */
#pragma once

#include "models/libraries/adlib/range.h"

/* The indices first + k * step, which lie in the slots slot + k * slot_step. `step` is positive. */
typedef struct strip {
    long first, step, count;
    long slot, slot_step;
} strip_t;

static inline long strip_last(const strip_t *strip)
{
    return strip->first + (strip->count - 1) * strip->step;
}

/* Indices that the coordinate holds, from `index` on and with none of them left out in between.
 * The count is 0 if there are no more. */
strip_t strip_from(const adlib_range_t *range, int coordinate, long index);

/* Replaces the list by all that the coordinate holds, sorted by their first indices. */
void strips_list(const adlib_range_t *range, int coordinate, GArray *strips);

/* The indices of `a` that `b` has too, in the slots of `a`. */
strip_t strip_intersect(const strip_t *a, const strip_t *b);

/* Appends the same for two sorted lists, sorted likewise. Returns the pairs that it compared. */
long strips_intersect(const GArray *a, const GArray *b, GArray *common);
