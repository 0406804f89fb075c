/* Block, cyclic and collapsed ranges are all block-cyclic ones, with particular blocks. */
#include "models/libraries/adlib/range.h"

#include "models/libraries/adlib/group.h"

/* Keeps a block times the side of a grid within a long. */
#define MOST_EXTENT (1L << 40)

int range_owner(const adlib_range_t *range, long cell)
{
    if (range->starts == NULL) {
        return (int)(cell / range->block % range->parts);
    }
    int low = 0;
    int high = range->parts;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(range->starts[middle] <= cell ? &low : &high) = middle;
    }
    return low;
}

long range_slot(const adlib_range_t *range, long cell)
{
    return range->starts != NULL
               ? cell - range->starts[range_owner(range, cell)]
               : cell / (range->block * range->parts) * range->block + cell % range->block;
}

bool range_is_in_one_block(const adlib_range_t *range)
{
    return range->starts != NULL || range->block * range->parts >= range->whole;
}

long range_start(const adlib_range_t *range, int coordinate)
{
    return range->starts != NULL ? range->starts[coordinate]
                                 : MIN(coordinate * range->block, range->whole);
}

long range_slots(const adlib_range_t *range)
{
    if (range->starts == NULL) {
        long period = range->block * range->parts;
        return range->whole / period * range->block + MIN(range->whole % period, range->block);
    }
    long most = 0;
    for (int part = 0; part < range->parts; part++) {
        most = MAX(most, range->starts[part + 1] - range->starts[part]);
    }
    return most;
}

bool range_is_whole(const adlib_range_t *range)
{
    return range->extent == range->whole && range->stride == 1;
}

bool range_is_aligned(const adlib_range_t *a, const adlib_range_t *b)
{
    return a->extent == b->extent && a->base == b->base && a->stride == b->stride &&
           a->grid == b->grid && a->dimension == b->dimension && a->starts == b->starts &&
           (a->block == b->block || a->grid == NULL);
}

void range_check(const adlib_range_t *range, const char *name)
{
    DEMAND(range->stride != 0 && range->parts > 0,
           "%s is not a range; make one with adlib_block or the like", name);
}

void range_check_index(const adlib_range_t *range, long index, const char *name)
{
    DEMAND(index >= 0 && index < range->extent,
           "%s is out of bounds: index %ld of an extent of %ld", name, index, range->extent);
}

adlib_range_t range_span(const adlib_range_t *range, long from, long to, long step,
                         const char *name)
{
    DEMAND(step != 0, "%s has a step of 0", name);
    to = to != ADLIB_END ? to : step > 0 ? range->extent : -1;
    adlib_range_t span = *range;
    span.extent = span.base = 0;
    span.stride = 1;
    if (step > 0 ? to > from : to < from) {
        range_check_index(range, from, name);
        to = CLAMP(to, -LONG_MAX / 2, LONG_MAX / 2);
        span.extent = (to - from + (step > 0 ? -1 : 1)) / step + 1;
        range_check_index(range, from + (span.extent - 1) * step, name);
        span.base = range_cell(range, from);
        span.stride = span.extent > 1 ? range->stride * step : 1;
    }
    return span;
}

static adlib_range_t whole_range(long extent)
{
    DEMAND(extent >= 0 && extent <= MOST_EXTENT, "extent is %ld; give 0 to %ld", extent,
           MOST_EXTENT);
    return (adlib_range_t){.extent = extent,
                           .stride = 1,
                           .whole = extent,
                           .block = MAX(extent, 1),
                           .dimension = COLLAPSED,
                           .parts = 1};
}

static adlib_range_t range_over(long extent, const adlib_group_t *grid, int dimension)
{
    adlib_range_t range = whole_range(extent);
    team_check(grid, "grid");
    team_check_dimension(grid, dimension);
    int coordinates[ADLIB_MOST_DIMENSIONS] = {0};
    bool is_in_grid = layout_locate(grid->grid, library_self()->rank, coordinates);
    range.grid = grid->grid;
    range.dimension = dimension;
    range.parts = grid->grid->sides[dimension];
    range.coordinate = is_in_grid ? coordinates[dimension] : NOWHERE;
    return range;
}

adlib_range_t adlib_block(long extent, adlib_group_t grid, int dimension)
{
    ADLIB_ENTER();
    adlib_range_t range = range_over(extent, &grid, dimension);
    range.block = (range.block + range.parts - 1) / range.parts;
    return range;
}

adlib_range_t adlib_block_cyclic(long extent, long block, adlib_group_t grid, int dimension)
{
    ADLIB_ENTER();
    adlib_range_t range = range_over(extent, &grid, dimension);
    DEMAND(block >= 1, "block is %ld; give 1 or more", block);
    range.block = MIN(block, range.block);
    return range;
}

adlib_range_t adlib_cyclic(long extent, adlib_group_t grid, int dimension)
{
    ADLIB_ENTER();
    return adlib_block_cyclic(extent, 1, grid, dimension);
}

adlib_range_t adlib_irregular(const long *sizes, adlib_group_t grid, int dimension)
{
    ADLIB_ENTER();
    DEMAND_POINTER(sizes);
    int parts = range_over(0, &grid, dimension).parts;
    g_autofree long *starts = g_new0(long, (size_t)parts + 1);
    for (int part = 0; part < parts; part++) {
        DEMAND(sizes[part] >= 0 && sizes[part] <= MOST_EXTENT, "sizes[%d] is %ld; give 0 to %ld",
               part, sizes[part], MOST_EXTENT);
        starts[part + 1] = starts[part] + sizes[part];
    }
    adlib_range_t range = range_over(starts[parts], &grid, dimension);
    range.starts = library_intern(starts, ((size_t)parts + 1) * sizeof *starts);
    return range;
}

adlib_range_t adlib_collapsed(long extent)
{
    ADLIB_ENTER();
    return whole_range(extent);
}

adlib_range_t adlib_ghosts(adlib_range_t range, int low, int high)
{
    ADLIB_ENTER();
    range_check(&range, "range");
    DEMAND(low >= 0 && high >= 0, "low and high are %d and %d; give 0 or more", low, high);
    DEMAND(range_is_whole(&range), "range is a subrange; add ghost cells to the whole one");
    DEMAND(range_is_in_one_block(&range),
           "range is cyclic; ghost cells need a block, irregular or collapsed one");
    range.low_ghosts = low;
    range.high_ghosts = high;
    return range;
}

adlib_range_t adlib_subrange(adlib_range_t range, long from, long to, long step)
{
    ADLIB_ENTER();
    range_check(&range, "range");
    return range_span(&range, from, to, step, "the span");
}

int adlib_owner(adlib_range_t range, long index)
{
    ADLIB_ENTER();
    range_check(&range, "range");
    range_check_index(&range, index, "index");
    return range_owner(&range, range_cell(&range, index));
}
