#include "models/libraries/adlib/array.h"

#include "models/libraries/adlib/strips.h"

#include <string.h>

#define UNPINNED (-1)
#define MOST_BYTES 0x1p46

bool array_exists(const adlib_array_t *array)
{
    return g_hash_table_contains(library_self()->storages, GSIZE_TO_POINTER(array->storage));
}

void array_check(const adlib_array_t *array, const char *name)
{
    DEMAND(array->storage != 0, "%s is not an array; make one with adlib_array", name);
    DEMAND(array_exists(array), "%s has been freed", name);
}

void array_check_dimension(const adlib_array_t *array, int dimension, const char *name)
{
    DEMAND(dimension >= 0 && dimension < array->rank, "dimension is %d, but %s has rank %d",
           dimension, name, array->rank);
}

static void check_ranges(const adlib_group_t *group, int rank, const adlib_range_t *ranges)
{
    DEMAND(rank >= 0 && rank <= ADLIB_MOST_DIMENSIONS, "rank is %d; give 0 to %d", rank,
           ADLIB_MOST_DIMENSIONS);
    DEMAND(rank == 0 || ranges != NULL, "ranges is a null pointer");
    for (int d = 0; d < rank; d++) {
        const adlib_range_t *range = &ranges[d];
        g_autofree char *name = g_strdup_printf("range %d", d);
        range_check(range, name);
        if (range->dimension == COLLAPSED) {
            continue;
        }
        DEMAND(range->grid == group->grid, "%s is over another grid than group's", name);
        DEMAND(group->fixed[range->dimension] == FREE,
               "%s is over dimension %d of the grid, which group has fixed", name,
               range->dimension);
        for (int other = 0; other < d; other++) {
            DEMAND(
                ranges[other].dimension != range->dimension,
                "ranges %d and %d are both over dimension %d of the grid; collapse one, or use a "
                "grid of more dimensions",
                other, d, range->dimension);
        }
    }
}

/* So that a loop over an array's own range is empty on a rank that has none of it. */
static void note_membership(adlib_array_t *array)
{
    bool is_member = team_has_caller(&array->group);
    array->data = is_member ? array->data : NULL;
    for (int d = 0; d < array->rank; d++) {
        adlib_range_t *range = &array->ranges[d];
        range->coordinate = !is_member ? NOWHERE
                            : range->dimension == COLLAPSED
                                ? 0
                                : adlib_coordinate(array->group, range->dimension);
    }
}

static void allocate(adlib_array_t *array)
{
    long count = 1;
    long ghosts_before = 0;
    for (int d = array->rank - 1; d >= 0; d--) {
        const adlib_range_t *range = &array->ranges[d];
        long slots = MAX(range_slots(range) + range->low_ghosts + range->high_ghosts, 1);
        DEMAND((double)count * (double)slots * (double)array_element_size(array) < MOST_BYTES,
               "the array is too large for any rank's memory");
        array->strides[d] = count;
        ghosts_before += range->low_ghosts * count;
        count *= slots;
    }
    if (team_has_caller(&array->group)) {
        array->data = runtime_allocate((size_t)count, array_element_size(array));
        DEMAND(array->data != NULL, "out of memory for %ld elements of %zu bytes", count,
               array_element_size(array));
    }
    array->storage = ++library_self()->storages_made;
    g_hash_table_insert(library_self()->storages, GSIZE_TO_POINTER(array->storage), array->data);
    array->data = array->data != NULL ? array_element(array, ghosts_before) : NULL;
}

adlib_array_t adlib_array(adlib_type_t type, adlib_group_t group, int rank,
                          const adlib_range_t *ranges)
{
    ADLIB_ENTER();
    DEMAND(type >= ADLIB_BOOL && type != 0,
           "type is %ld; give one such as ADLIB_DOUBLE, or ADLIB_TYPE of your own", type);
    team_check(&group, "group");
    check_ranges(&group, rank, ranges);
    adlib_array_t array = {.rank = rank, .type = type, .group = group};
    for (int d = 0; d < ADLIB_MOST_DIMENSIONS; d++) {
        array.ranges[d] = d < rank ? ranges[d] : (adlib_range_t){0};
        array.pinned[d] = d < rank ? UNPINNED : 0;
    }
    allocate(&array);
    note_membership(&array);
    return array;
}

adlib_array_t adlib_array_like(adlib_type_t type, adlib_array_t model)
{
    ADLIB_ENTER();
    array_check(&model, "model");
    return adlib_array(type, model.group, model.rank, model.ranges);
}

void array_drop_dimension(adlib_array_t *array, int dimension)
{
    array->rank--;
    for (int d = dimension; d < array->rank; d++) {
        array->ranges[d] = array->ranges[d + 1];
        array->strides[d] = array->strides[d + 1];
    }
    array->ranges[array->rank] = (adlib_range_t){0};
}

adlib_array_t adlib_array_without(adlib_type_t type, adlib_array_t model, int dimension)
{
    ADLIB_ENTER();
    array_check(&model, "model");
    array_check_dimension(&model, dimension, "model");
    array_drop_dimension(&model, dimension);
    return adlib_array_like(type, model);
}

void adlib_free(adlib_array_t array)
{
    ADLIB_ENTER();
    array_check(&array, "array");
    g_hash_table_remove(library_self()->storages, GSIZE_TO_POINTER(array.storage));
}

adlib_array_t array_span(const adlib_array_t *array, int dimension, long from, long count)
{
    adlib_array_t part = *array;
    part.ranges[dimension] = range_span(&array->ranges[dimension], from, from + count, 1, "a span");
    return part;
}

adlib_array_t array_pin(const adlib_array_t *array, int dimension, long index)
{
    const adlib_range_t *range = &array->ranges[dimension];
    long cell = range_cell(range, index);
    adlib_array_t part = *array;
    int axis = 0;
    for (int passed = 0; part.pinned[axis] != UNPINNED || passed++ < dimension;) {
        axis++;
    }
    part.pinned[axis] = cell;
    if (range->dimension != COLLAPSED) {
        part.group.fixed[range->dimension] = range_owner(range, cell);
    }
    if (part.data != NULL) {
        part.data = array_element(array, range_slot(range, cell) * array->strides[dimension]);
    }
    array_drop_dimension(&part, dimension);
    note_membership(&part);
    return part;
}

adlib_subscript_t adlib_span(long from, long to, long step)
{
    return (adlib_subscript_t){from, to, step, false};
}

adlib_subscript_t adlib_single(long index)
{
    return (adlib_subscript_t){.from = index, .is_single = true};
}

adlib_array_t adlib_section(adlib_array_t array, int count, const adlib_subscript_t *subscripts)
{
    ADLIB_ENTER();
    array_check(&array, "array");
    DEMAND(count == array.rank, "array has rank %d, and needs as many subscripts, not %d",
           array.rank, count);
    DEMAND(count == 0 || subscripts != NULL, "subscripts is a null pointer");
    for (int d = count - 1; d >= 0; d--) {
        adlib_subscript_t subscript = subscripts[d];
        char name[sizeof "subscript -2147483648"];
        g_snprintf(name, sizeof name, "subscript %d", d);
        if (subscript.is_single) {
            range_check_index(&array.ranges[d], subscript.from, name);
            array = array_pin(&array, d, subscript.from);
        } else {
            array.ranges[d] =
                range_span(&array.ranges[d], subscript.from, subscript.to, subscript.step, name);
        }
    }
    return array;
}

adlib_group_t array_holders(const adlib_array_t *array, const int *coordinates)
{
    adlib_group_t holders = array->group;
    for (int d = 0; d < array->rank; d++) {
        if (array->ranges[d].dimension != COLLAPSED) {
            holders.fixed[array->ranges[d].dimension] = coordinates[d];
        }
    }
    return holders;
}

adlib_group_t array_own_holders(const adlib_array_t *array)
{
    int coordinates[ADLIB_MOST_DIMENSIONS] = {0};
    for (int d = 0; d < array->rank; d++) {
        coordinates[d] = array->ranges[d].coordinate;
    }
    return array_holders(array, coordinates);
}

int nearest_holder(const adlib_group_t *holders, int reader)
{
    int coordinates[ADLIB_MOST_DIMENSIONS] = {0};
    if (!layout_locate(holders->grid, reader, coordinates)) {
        return team_rank(holders, reader % team_size(holders));
    }
    adlib_group_t nearest = *holders;
    for (int d = 0; d < holders->grid->dimensions; d++) {
        nearest.fixed[d] = nearest.fixed[d] != FREE ? nearest.fixed[d] : coordinates[d];
    }
    return team_rank(&nearest, 0);
}

/* For each dimension of the storage, the cells that the array takes in. */
static void list_cells(const adlib_array_t *array, strip_t *cells)
{
    for (int axis = 0, d = 0; axis < ADLIB_MOST_DIMENSIONS; axis++) {
        cells[axis] = (strip_t){.first = array->pinned[axis], .step = 1, .count = 1};
        if (array->pinned[axis] == UNPINNED) {
            const adlib_range_t *range = &array->ranges[d++];
            cells[axis] = (strip_t){.first = MIN(range->base, range_cell(range, range->extent - 1)),
                                    .step = ABS(range->stride),
                                    .count = range->extent};
        }
    }
}

bool arrays_overlap(const adlib_array_t *a, const adlib_array_t *b)
{
    strip_t of_a[ADLIB_MOST_DIMENSIONS];
    strip_t of_b[ADLIB_MOST_DIMENSIONS];
    list_cells(a, of_a);
    list_cells(b, of_b);
    bool overlaps = a->storage == b->storage;
    for (int axis = 0; overlaps && axis < ADLIB_MOST_DIMENSIONS; axis++) {
        overlaps = strip_intersect(&of_a[axis], &of_b[axis]).count > 0;
    }
    return overlaps;
}
