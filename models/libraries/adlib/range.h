/* Where a range puts its cells. A cell is an index of the whole range, before any subrange; a slot
 * is its place in its owner's memory, and ghost cells have the slots before and after. */
#pragma once

#include "models/libraries/adlib/library.h"

#define COLLAPSED (-1) /* as a range's dimension */
#define NOWHERE (-1)   /* as its coordinate, on a rank that holds none of it */

static inline long range_cell(const adlib_range_t *range, long index)
{
    return range->base + index * range->stride;
}

int range_owner(const adlib_range_t *range, long cell);
long range_slot(const adlib_range_t *range, long cell);

/* Whether no coordinate has a second block. If so, its block is from range_start() up to that of
 * the next coordinate. */
bool range_is_in_one_block(const adlib_range_t *range);
long range_start(const adlib_range_t *range, int coordinate);

/* The most slots that any coordinate needs, without ghost cells. */
long range_slots(const adlib_range_t *range);

bool range_is_whole(const adlib_range_t *range);

/* Whether each index has the same owner and slot in both. */
bool range_is_aligned(const adlib_range_t *a, const adlib_range_t *b);

void range_check(const adlib_range_t *range, const char *name);
void range_check_index(const adlib_range_t *range, long index, const char *name);

/* As adlib_subrange(). `name` is the argument to blame. */
adlib_range_t range_span(const adlib_range_t *range, long from, long to, long step,
                         const char *name);

/* From 0 to below the modulus, for a negative number too. */
static inline long modulo(long number, long modulus)
{
    g_assert(modulus != 0);
    return (number % modulus + modulus) % modulus;
}
