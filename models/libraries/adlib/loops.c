#include "models/libraries/adlib/loops.h"

#include "models/libraries/adlib/array.h"
#include "models/libraries/adlib/strips.h"

static adlib_loop_t_ loop_over(const adlib_range_t *range)
{
    return (adlib_loop_t_){.span = *range, .step = 1, .pitch = range->stride, .runs = true};
}

adlib_loop_t_ adlib_loop_(adlib_range_t range, long from, long to, long step)
{
    if (from == 0 && to == ADLIB_END && step == 1 && range.stride != 0) {
        return loop_over(&range); /* the usual inner loop needs no checks */
    }
    ADLIB_ENTER_AS("ADLIB_FOR");
    range_check(&range, "range");
    adlib_loop_t_ loop = loop_over(&range);
    loop.span = range_span(&range, from, to, step, "the span");
    loop.from = from;
    loop.step = step;
    return loop;
}

adlib_index_t adlib_resume_(adlib_loop_t_ *loop)
{
    strip_t strip = strip_from(&loop->span, loop->span.coordinate, loop->next);
    loop->next = strip_last(&strip) + 1;
    return (adlib_index_t){.global = loop->from + strip.first * loop->step,
                           .slot = strip.slot,
                           .pitch = loop->pitch,
                           .left = strip.count,
                           .step = strip.step * loop->step,
                           .slot_step = strip.slot_step};
}

adlib_index_t adlib_index(adlib_range_t range, long global)
{
    ADLIB_ENTER();
    range_check(&range, "range");
    range_check_index(&range, global, "global");
    long cell = range_cell(&range, global);
    DEMAND(range_owner(&range, cell) == range.coordinate,
           "global is %ld, which coordinate %d holds and this rank does not; test adlib_owner, or "
           "loop over a span of one",
           global, range_owner(&range, cell));
    return (adlib_index_t){
        .global = global, .slot = range_slot(&range, cell), .pitch = range.stride};
}

static long local_extent(const adlib_range_t *range)
{
    g_autoptr(GArray) strips = g_array_new(FALSE, FALSE, sizeof(strip_t));
    strips_list(range, range->coordinate, strips);
    long count = 0;
    for (guint i = 0; i < strips->len; i++) {
        count += g_array_index(strips, strip_t, i).count;
    }
    return count;
}

long adlib_local_extent(adlib_range_t range)
{
    ADLIB_ENTER();
    range_check(&range, "range");
    return local_extent(&range);
}

long local_elements(const adlib_array_t *array)
{
    long count = array->data != NULL;
    for (int d = 0; d < array->rank; d++) {
        count *= local_extent(&array->ranges[d]);
    }
    return count;
}

static bool holds_or_mirrors(const adlib_range_t *range, const adlib_index_t *index)
{
    long cell = range_cell(range, index->global);
    if (!range_is_in_one_block(range)) {
        return index->global >= 0 && index->global < range->extent &&
               range_owner(range, cell) == range->coordinate &&
               range_slot(range, cell) == index->slot;
    }
    long start = range_start(range, range->coordinate);
    return index->slot == cell - start && index->slot >= -range->low_ghosts &&
           cell < range_start(range, range->coordinate + 1) + range->high_ghosts;
}

void *adlib_checked_(adlib_array_t array, size_t size, int count, const adlib_index_t *indices,
                     const char *name, const char *file, int line)
{
    ADLIB_ENTER_AS("ADLIB_AT");
    const char *problem = !array_exists(&array) ? "is not an array, or has been freed"
                          : array.data == NULL  ? "is not held by this rank; use ADLIB_ON"
                          : count != array.rank ? "has another rank than the number of indices"
                          : size != array_element_size(&array) ? "has elements of another size"
                                                               : NULL;
    DEMAND(problem == NULL, "%s:%d: %s %s", file, line, name, problem);
    long offset = 0;
    for (int d = 0; d < count; d++) {
        DEMAND(holds_or_mirrors(&array.ranges[d], &indices[d]),
               "%s:%d: index %ld in dimension %d of %s is beyond this rank's block and ghost "
               "cells, or is of another range",
               file, line, indices[d].global, d, name);
        offset += indices[d].slot * array.strides[d];
    }
    return (char *)array.data + offset * (long)size;
}

static bool restart(cursor_t *cursor, int dimension)
{
    cursor->loops[dimension].next = 0;
    cursor->indices[dimension] = adlib_resume_(&cursor->loops[dimension]);
    return cursor->indices[dimension].left > 0;
}

cursor_t cursor_begin(const adlib_array_t *array)
{
    cursor_t cursor = {.goes_on = array->data != NULL, .array = array};
    for (int d = 0; d < array->rank; d++) {
        cursor.loops[d] = loop_over(&array->ranges[d]);
        cursor.goes_on &= restart(&cursor, d);
    }
    return cursor;
}

void cursor_next(cursor_t *cursor)
{
    for (int d = cursor->array->rank - 1; d >= 0; d--) {
        adlib_index_t *index = &cursor->indices[d];
        *index = index->left > 1 ? adlib_step_(*index) : adlib_resume_(&cursor->loops[d]);
        if (index->left > 0) {
            return;
        }
        restart(cursor, d);
    }
    cursor->goes_on = false;
}

long cursor_offset(const cursor_t *cursor, const adlib_array_t *array)
{
    long offset = 0;
    for (int d = 0; d < array->rank; d++) {
        offset += cursor->indices[d].slot * array->strides[d];
    }
    return offset;
}

char *cursor_element(const cursor_t *cursor, const adlib_array_t *array)
{
    return array_element(array, cursor_offset(cursor, array));
}

bool cursor_is_chosen(const cursor_t *cursor, const adlib_array_t *mask)
{
    return mask == NULL || *cursor_element(cursor, mask) != 0;
}
