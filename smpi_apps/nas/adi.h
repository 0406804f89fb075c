/* The state of the line solver in adi.c. */
#pragma once

#include "box.h"

enum {
    SPECIES = 5,

    /* For each point of a line: see eliminate() and substitute(). */
    ELIMINATE_FLOPS = 3 * 55 + 305 + 500,
    SUBSTITUTE_FLOPS = 50
};

typedef double vector_t[SPECIES];

/* What elimination leaves of a point's equations: change = values - factors (the next change). */
typedef struct reduced {
    vector_t factors[SPECIES];
    vector_t values;
} reduced_t;

typedef struct adi {
    nas_t *nas;
    grid_t grid;
    box_t own, stored;          /* without and with ghosts */
    vector_t coupling[SPECIES]; /* K, times the time step */
    vector_t *amounts;          /* u; this and the next two hold `stored` */
    vector_t *capacities;       /* D */
    vector_t *changes;
    reduced_t *reduced; /* holds `own` */

    /* The ends of the lines, as they arrive and leave. */
    reduced_t *forward_in, *forward_out;
    vector_t *backward_in, *backward_out;
} adi_t;

/* The rank one place down (-1) or up (1), or MPI_PROC_NULL at the cube's surface. */
static inline int adi_neighbour(const adi_t *adi, int axis, int direction)
{
    int place = adi->grid.place[axis] + direction;
    return place >= 0 && place < adi->grid.sides[axis] ? grid_neighbour(&adi->grid, axis, direction)
                                                       : MPI_PROC_NULL;
}

/* Replaces `changes` by the solution of (I + L_axis) x = changes. It is collective. */
void adi_solve_lines(const adi_t *adi, int axis);
