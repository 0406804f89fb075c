/* One rank's block of CG's random sparse matrix. */
#pragma once

#include "nas.h"

typedef struct span {
    int first, count;
} span_t;

typedef struct matrix {
    int order;
    int draws; /* random entries in each of the vectors that it is made of */
    double shift;
    span_t rows, columns;

    /* Compressed rows, numbered from the block's corner. A skeleton has none. */
    int *row_starts, *entry_columns;
    double *entries;
} matrix_t;

/* Fills in the compressed rows. */
void matrix_build(nas_t *nas, matrix_t *matrix);

void matrix_multiply(const nas_t *nas, const matrix_t *matrix, const double *vector,
                     double *product);
