/* What the reductions share: each rank folds its own elements into tallies, and a tree schedule
 * combines those and hands the results back. A tally travels as 8 bytes, or 16 with its place.
 *
 * Cost: the local elements, then 2 ceil(log2 P) messages in turn. */
#pragma once

#include "models/libraries/adlib/rules.h"
#include "models/libraries/adlib/tree_schedule.h"

#define NO_PLACE LONG_MAX

typedef struct tallies {
    adlib_operator_t op;
    adlib_type_t type;
    long count;
    tree_schedule_t tree;
    number_t *values; /* then, for ADLIB_MAXLOC and ADLIB_MINLOC, as many places */
} tallies_t;

/* The caller must be in the group. Free `values` when done. */
tallies_t tallies_new(adlib_operator_t op, adlib_type_t type, long count,
                      const adlib_group_t *group);

void tallies_reset(const tallies_t *tallies);

/* Of equal extremes, the one with the least place wins. */
void tallies_fold(const tallies_t *tallies, long which, number_t value, long place);

/* Every member gets the tallies of all. */
void tallies_share(tallies_t *tallies);

static inline bool operator_locates(adlib_operator_t op)
{
    return op == ADLIB_MAXLOC || op == ADLIB_MINLOC;
}

static inline long tallies_place(const tallies_t *tallies, long which)
{
    return tallies->values[tallies->count + which].integer;
}
