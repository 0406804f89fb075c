/* Element types, and arithmetic on them. Integers are worked on as long, which wraps round, and
 * the others as double. */
#pragma once

#include "models/libraries/adlib/library.h"

typedef union number {
    long integer;
    double real;
} number_t;

static inline size_t element_size(adlib_type_t type)
{
    static const size_t sizes[] = {
        sizeof(bool), 1, sizeof(short), sizeof(int), sizeof(long), sizeof(float), sizeof(double)};
    return type > 0 ? (size_t)type : sizes[type - ADLIB_BOOL];
}

static inline bool element_is_real(adlib_type_t type)
{
    return type == ADLIB_FLOAT || type == ADLIB_DOUBLE;
}

static inline bool element_is_integer(adlib_type_t type)
{
    return type >= ADLIB_BYTE && type <= ADLIB_LONG;
}

/* As a program would write it. */
const char *element_name(adlib_type_t type);

number_t number_load(adlib_type_t type, const void *element);
void number_store(adlib_type_t type, void *element, number_t number);
double number_as_real(adlib_type_t type, number_t number);

/* Checks that `op` is from `first` to `last`, and that it suits the array's type. */
void operator_check(adlib_operator_t op, adlib_operator_t first, adlib_operator_t last,
                    const adlib_array_t *array, const char *name);

/* The result for no elements. */
number_t number_identity(adlib_operator_t op, adlib_type_t type);

/* Whether `a` is the more extreme, for ADLIB_MAXVAL and the like. A NaN beats every number, so that
 * a solver which has diverged cannot seem to have converged. */
bool number_beats(adlib_operator_t op, adlib_type_t type, number_t a, number_t b);

number_t number_combine(adlib_operator_t op, adlib_type_t type, number_t a, number_t b);
