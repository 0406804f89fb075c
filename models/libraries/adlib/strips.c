#include "models/libraries/adlib/strips.h"

__extension__ typedef __int128 wide_t;

static long floor_of(long dividend, long divisor)
{
    return (dividend - modulo(dividend, divisor)) / divisor;
}

/* Euclid's algorithm, extended: factor * a = the result, modulo b. */
static long common_divisor(long a, long b, long *factor)
{
    long now = 1;
    long next = 0;
    while (b != 0) {
        long quotient = a / b;
        long rest = a % b;
        long after = now - quotient * next;
        a = b, b = rest;
        now = next, next = after;
    }
    *factor = now;
    return a;
}

/* The least k of at least `least` for which k * step = target, modulo `modulus`; -1 if none. The
 * others follow at intervals of `period`. */
static long solve(long step, long target, long modulus, long least, long *period)
{
    long factor = 0;
    long divisor = common_divisor(modulo(step, modulus), modulus, &factor);
    *period = modulus / divisor;
    if (target % divisor != 0) {
        return -1;
    }
    long some = (long)((wide_t)factor * (target / divisor) % *period);
    return least + modulo(some - least, *period);
}

/* `count` indices, whose slots are evenly spaced. */
static strip_t strip_of(const adlib_range_t *range, long first, long step, long count)
{
    if (count <= 0) {
        return (strip_t){0};
    }
    long slot = range_slot(range, range_cell(range, first));
    return count == 1 ? (strip_t){first, 1, 1, slot, 1}
                      : (strip_t){first, step, count, slot,
                                  range_slot(range, range_cell(range, first + step)) - slot};
}

/* From `index` on, those whose cells are at least `low` and under `high`. */
static strip_t strip_between(const adlib_range_t *range, long low, long high, long index)
{
    long pace = ABS(range->stride);
    long nearest = range->stride > 0 ? low - range->base : range->base - (high - 1);
    long first = MAX(-floor_of(-nearest, pace), index);
    long last = MIN(floor_of(nearest + high - 1 - low, pace), range->extent - 1);
    return strip_of(range, first, 1, last - first + 1);
}

/* From `index` on, those whose cells have that place in each round of blocks. */
static strip_t strip_across(const adlib_range_t *range, long place, long index)
{
    long step = 0;
    long first =
        solve(range->stride, place - range->base, range->block * range->parts, index, &step);
    bool exists = first >= 0 && first < range->extent;
    return strip_of(range, first, step, exists ? (range->extent - 1 - first) / step + 1 : 0);
}

strip_t strip_from(const adlib_range_t *range, int coordinate, long index)
{
    if (coordinate == NOWHERE || index >= range->extent) {
        return (strip_t){0};
    }
    if (range_is_in_one_block(range)) {
        return strip_between(range, range_start(range, coordinate),
                             range_start(range, coordinate + 1), index);
    }
    if (range->block == 1) {
        return strip_across(range, coordinate, index);
    }
    /* Each turn finds the coordinate's next block, which a long stride may step over. */
    long round = range->block * range->parts;
    long own = coordinate * range->block;
    while (index < range->extent) {
        long cell = range_cell(range, index);
        long low = floor_of(cell - own, round) * round + own;
        low += range->stride > 0 && cell >= low + range->block ? round : 0;
        strip_t strip = strip_between(range, low, low + range->block, index);
        if (strip.count > 0) {
            return strip;
        }
        long beyond = range->stride > 0 ? low + range->block - cell : cell - low + 1;
        index += (beyond + ABS(range->stride) - 1) / ABS(range->stride);
    }
    return (strip_t){0};
}

static int compare_firsts(const void *a, const void *b)
{
    long gap = ((const strip_t *)a)->first - ((const strip_t *)b)->first;
    return (gap > 0) - (gap < 0);
}

static void add_unless_empty(GArray *strips, strip_t strip)
{
    if (strip.count > 0) {
        g_array_append_val(strips, strip);
    }
}

/* Many short blocks take fewer strips across the blocks than along them. But such strips all
 * overlap, so that intersecting two lists of them takes the square of their number. */
static bool is_listed_across(const adlib_range_t *range)
{
    long rounds = range->extent * ABS(range->stride) / (range->block * range->parts);
    return !range_is_in_one_block(range) && range->block < rounds / range->block;
}

void strips_list(const adlib_range_t *range, int coordinate, GArray *strips)
{
    g_array_set_size(strips, 0);
    if (coordinate != NOWHERE && is_listed_across(range)) {
        for (long place = 0; place < range->block; place++) {
            add_unless_empty(strips, strip_across(range, coordinate * range->block + place, 0));
        }
        g_array_sort(strips, compare_firsts);
        return;
    }
    for (strip_t strip = strip_from(range, coordinate, 0); strip.count > 0;
         strip = strip_from(range, coordinate, strip_last(&strip) + 1)) {
        g_array_append_val(strips, strip);
    }
}

strip_t strip_intersect(const strip_t *a, const strip_t *b)
{
    long least = MAX(-floor_of(a->first - b->first, a->step), 0);
    long most = MIN(floor_of(strip_last(b) - a->first, a->step), a->count - 1);
    long every = 0;
    long k = solve(a->step, b->first - a->first, b->step, least, &every);
    if (k < 0 || k > most) {
        return (strip_t){0};
    }
    long count = (most - k) / every + 1;
    return (strip_t){a->first + k * a->step, count > 1 ? every * a->step : 1, count,
                     a->slot + k * a->slot_step, count > 1 ? every * a->slot_step : 1};
}

long strips_intersect(const GArray *a, const GArray *b, GArray *common)
{
    const strip_t *others = (const void *)b->data;
    long compared = 0;
    guint passed = 0;
    for (guint i = 0; i < a->len; i++) {
        const strip_t *strip = &g_array_index(a, strip_t, i);
        while (passed < b->len && strip_last(&others[passed]) < strip->first) {
            passed++;
        }
        for (guint j = passed; j < b->len && others[j].first <= strip_last(strip);
             j++, compared++) {
            add_unless_empty(common, strip_intersect(strip, &others[j]));
        }
    }
    g_array_sort(common, compare_firsts);
    return compared;
}
