/* The ways in which a coefficient may grow with the number of ranks: a + b f(p). */
#pragma once

/* Of forms that fit equally well, the earlier is chosen. */
typedef enum growth {
    GROWTH_CONSTANT,
    GROWTH_LINEAR,
    GROWTH_LOG,
    GROWTH_CEIL_LOG, /* the rounds of a binomial tree */
    GROWTH_COUNT
} growth_t;

/* "constant", "linear" and "logarithmic", which claims name; ends with NULL. */
extern const char *const growth_families[];

const char *growth_family(growth_t growth);

/* f(p), and its text; 0 and empty for a constant. */
double growth_at(growth_t growth, double ranks);
const char *growth_text(growth_t growth);
