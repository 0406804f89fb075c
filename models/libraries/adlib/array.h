/* Array descriptors. Every holder allocates as much as the one that needs most, so an element's
 * offset can be worked out on any rank. */
#pragma once

#include "models/libraries/adlib/group.h"
#include "models/libraries/adlib/numbers.h"
#include "models/libraries/adlib/range.h"

static inline size_t array_element_size(const adlib_array_t *array)
{
    return element_size(array->type);
}

static inline char *array_element(const adlib_array_t *array, long offset)
{
    return (char *)array->data + offset * (long)array_element_size(array);
}

bool array_exists(const adlib_array_t *array);
void array_check(const adlib_array_t *array, const char *name);
void array_check_dimension(const adlib_array_t *array, int dimension, const char *name);

/* From the descriptor alone. */
void array_drop_dimension(adlib_array_t *array, int dimension);

/* The same array with only that span of one dimension, or only that index of it. */
adlib_array_t array_span(const adlib_array_t *array, int dimension, long from, long count);
adlib_array_t array_pin(const adlib_array_t *array, int dimension, long index);

/* Those who hold the elements that lie at these coordinates, one for each of the array's ranges:
 * a member for each copy. */
adlib_group_t array_holders(const adlib_array_t *array, const int *coordinates);

/* The rank among the holders that a reader gets its elements from: the one in line with it, or
 * for a reader outside the grid, each in turn. */
int nearest_holder(const adlib_group_t *holders, int reader);

/* The caller, which must be in the group, and those who hold copies of its elements. */
adlib_group_t array_own_holders(const adlib_array_t *array);

/* Whether the two have an element in common. */
bool arrays_overlap(const adlib_array_t *a, const adlib_array_t *b);
