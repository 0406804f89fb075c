/* The distributed three-dimensional Fourier transform of FT. */
#pragma once

#include "box.h"

/* C's own complex type would check every product for infinities. */
typedef struct complex {
    double re, im;
} complex_t;

typedef struct transform {
    nas_t *nas;
    box_t pencils[AXES];      /* this rank's points while each axis is whole */
    MPI_Comm teams[AXES - 1]; /* the ranks that trade x for y, and y for z */
    size_t points;            /* on each rank */
    complex_t *data, *spare;  /* a transform may swap the two */
    complex_t *roots, *lines; /* of unity; and room for a batch */
    int root_count;
} transform_t;

/* Both are collective. */
transform_t transform_new(nas_t *nas, const int sides[AXES]);
void transform_free(transform_t *transform);

/* Takes `data` from pencils[X] to pencils[Z], with a positive exponent. */
void transform_forward(transform_t *transform);

/* The way back, with a negative exponent and no scaling. */
void transform_backward(transform_t *transform);
