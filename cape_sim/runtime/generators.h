/* generators.c replaces the C library's random generators. Whoever links it keeps their state. */
#pragma once

#include <stdlib.h>

/* Zeroed at first. */
typedef struct generators {
    struct random_data additive;
    int32_t table[32]; /* glibc's own size, so that the numbers are those of a real process */
    struct drand48_data linear;
} generators_t;

/* Around each use of the caller's. */
generators_t *generators_open(void);
void generators_close(void);
