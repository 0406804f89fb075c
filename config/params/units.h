/* The one parser and printer of quantities, for scenarios, platforms and the command line. */
#pragma once

#include "support/error.h"

typedef enum dimension {
    DIMENSION_NONE,
    DIMENSION_SIZE,      /* bytes */
    DIMENSION_TIME,      /* seconds */
    DIMENSION_BANDWIDTH, /* bytes per second */
    DIMENSION_SPEED,     /* flops per second */
    DIMENSION_RATE,      /* events per second */
    DIMENSION_FACTOR,    /* "x2": a multiple of some other value */
    DIMENSION_COUNT
} dimension_t;

typedef struct quantity {
    double value; /* in the base unit; infinite for "unlimited" */
    dimension_t dimension;
} quantity_t;

/* Reads "2.5us", "340 MB/s", "x0.5", "unlimited" or a bare number. `expected` guides the
 * remedy in the error. Where there is none the text may be a word, so a unit must be spelt exactly.
 */
bool units_parse(const char *text, dimension_t expected, quantity_t *quantity, GError **error);

/* Reads a quantity of one dimension. A size or a zero may go without its unit. */
bool units_parse_as(const char *text, dimension_t dimension, double *value, GError **error);

/* Reads a unit alone, such as "ms", as a quantity of one of it. */
bool units_parse_unit(const char *unit, quantity_t *quantity);

/* Also "microseconds", "US", "GBit / s" and the like, for text that is known to be a unit. */
bool units_parse_loose_unit(const char *unit, quantity_t *quantity);

/* The base unit as results.csv names it: "B", "s", "B/s", "flop/s", "1/s" or "". */
const char *units_base(dimension_t dimension);
dimension_t units_dimension_of_base(const char *unit);

/* "a time", "a size", ... */
const char *units_describe(dimension_t dimension);

/* Text for programs: a bare number, and one with its base unit that units_parse() reads back. */
const char *units_plain(double value);
const char *units_exact(quantity_t quantity);

/* Text for people: four digits and a fitting prefix, such as "2.5 us". */
const char *units_format(quantity_t quantity);
const char *units_format_time(double seconds);

/* The unit that units_format() would use for this quantity, and its size in base units. */
const char *units_fitting(quantity_t quantity, double *scale);
