/* Visiting the elements that the caller holds: ADLIB_FOR for programs, and a tour of an array of
 * any rank for the library. */
#ifndef ORRERY_ADLIB_LOOPS_H
#define ORRERY_ADLIB_LOOPS_H

#include "models/libraries/adlib/library.h"

typedef struct tour {
    bool goes_on;
    const adlib_array_t *array;
    adlib_loop_t_ loops[ADLIB_MOST_DIMENSIONS];
    adlib_index_t indices[ADLIB_MOST_DIMENSIONS];
} tour_t;

/* In C's order. */
#define TOUR(tour, array) for (tour_t tour = tour_begin(array); tour.goes_on; tour_next(&tour))
tour_t tour_begin(const adlib_array_t *array);
void tour_next(tour_t *tour);

/* Where the tour stands, in an array that is aligned with its own. */
long tour_offset(const tour_t *tour, const adlib_array_t *array);
char *tour_element(const tour_t *tour, const adlib_array_t *array);

/* Whether the mask, if there is one, is true there. */
bool tour_is_chosen(const tour_t *tour, const adlib_array_t *mask);

long local_elements(const adlib_array_t *array);

#endif
