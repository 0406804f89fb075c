/* Three-dimensional arrays and grids of ranks. In both, x runs fastest. */
#pragma once

#include "nas.h"

enum {
    X,
    Y,
    Z,
    AXES
};

/* Points of the whole problem. An array that holds a box is indexed by the same coordinates. */
typedef struct box {
    int first[AXES], count[AXES];
} box_t;

/* Runs the next statement with `at` set to each point in turn. */
#define BOX_FOR_EACH(at, box)                                                                      \
    for (int at[AXES] = {0, 0, (box).first[Z]}; at[Z] < box_end(&(box), Z); at[Z]++)               \
        for (at[Y] = (box).first[Y]; at[Y] < box_end(&(box), Y); at[Y]++)                          \
            for (at[X] = (box).first[X]; at[X] < box_end(&(box), X); at[X]++)

static inline int box_end(const box_t *box, int axis)
{
    return box->first[axis] + box->count[axis];
}

/* How far apart neighbours along an axis lie in the array; that of AXES is the array's length. */
static inline size_t box_stride(const box_t *box, int axis)
{
    return (size_t)(axis > X ? box->count[X] : 1) * (size_t)(axis > Y ? box->count[Y] : 1) *
           (size_t)(axis > Z ? box->count[Z] : 1);
}

static inline size_t box_points(const box_t *box)
{
    return box_stride(box, AXES);
}

static inline size_t box_index(const box_t *box, const int at[AXES])
{
    return (size_t)(at[X] - box->first[X]) + (size_t)(at[Y] - box->first[Y]) * box_stride(box, Y) +
           (size_t)(at[Z] - box->first[Z]) * box_stride(box, Z);
}

bool box_contains(const box_t *box, const int at[AXES]);

/* The same box but for one axis. */
box_t box_slice(box_t box, int axis, int first, int count);

/* One of some nearly equal parts along an axis. */
box_t box_part(box_t box, int axis, int parts, int part);

/* With more points on all six sides, or fewer. */
box_t box_grow(box_t box, int points);

/* Copies a part of one array into another, and declares the bytes. Each holds the box beside it,
 * with `width` doubles for a point. */
void box_copy(const nas_t *nas, double *to, box_t to_box, const double *from, box_t from_box,
              box_t part, int width);

/* A power of two of ranks, as near to a cube as can be, and longest along z. */
typedef struct grid {
    int sides[AXES], place[AXES];
} grid_t;

grid_t grid_of(const app_t *app);

/* This rank's share of a cube. It is empty if the cube is too small to reach the rank. */
box_t grid_share(const grid_t *grid, int edge);

/* The rank that many places on along an axis, wrapping round. */
int grid_neighbour(const grid_t *grid, int axis, int places);
