/* Visiting the elements that the caller holds: ADLIB_FOR for programs, and a cursor over an array
 * of any rank for the library. */
#pragma once

#include "models/libraries/adlib/library.h"

typedef struct cursor {
    bool goes_on;
    const adlib_array_t *array;
    adlib_loop_t_ loops[ADLIB_MOST_DIMENSIONS];
    adlib_index_t indices[ADLIB_MOST_DIMENSIONS];
} cursor_t;

/* In C's order. */
#define FOR_EACH_ELEMENT(cursor, array)                                                            \
    for (cursor_t cursor = cursor_begin(array); cursor.goes_on; cursor_next(&cursor))
cursor_t cursor_begin(const adlib_array_t *array);
void cursor_next(cursor_t *cursor);

/* Where the cursor stands, in an array that is aligned with its own. */
long cursor_offset(const cursor_t *cursor, const adlib_array_t *array);
char *cursor_element(const cursor_t *cursor, const adlib_array_t *array);

/* Whether the mask, if there is one, is true there. */
bool cursor_is_chosen(const cursor_t *cursor, const adlib_array_t *mask);

long local_elements(const adlib_array_t *array);
