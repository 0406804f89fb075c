/* One level of MG's periodic grid, and the messages that keep its ghost points current. */
#pragma once

#include "box.h"

/* Coarse point j sits on fine point 2j + 1, and on the same rank. Where an axis has fewer points
 * than ranks, some ranks are left with none and sit the level out. */
typedef struct level {
    nas_t *nas;
    grid_t grid;
    int edge;
    box_t own;
    box_t stored;  /* with ghosts; an idle rank stores the points on either side of it */
    double *u, *r; /* the solution or its correction, and the residual */
    double *outgoing, *incoming[2];
} level_t;

level_t level_new(nas_t *nas, int edge);

static inline bool level_is_idle(const level_t *level)
{
    return box_points(&level->own) == 0;
}

/* Fills the ghosts of one of the level's arrays. */
void level_exchange(const level_t *level, double *array);

/* Hands `u` to the ranks that sit this level out but take part in the next finer one. */
void level_wake_idle(const level_t *coarse, const level_t *fine);
