#include "box.h"

#include <string.h>

bool box_contains(const box_t *box, const int at[AXES])
{
    for (int axis = X; axis < AXES; axis++) {
        if (at[axis] < box->first[axis] || at[axis] >= box_end(box, axis)) {
            return false;
        }
    }
    return true;
}

box_t box_slice(box_t box, int axis, int first, int count)
{
    box.first[axis] = first;
    box.count[axis] = count;
    return box;
}

box_t box_part(box_t box, int axis, int parts, int part)
{
    int start = part_start(box.count[axis], parts, part);
    return box_slice(box, axis, box.first[axis] + start,
                     part_start(box.count[axis], parts, part + 1) - start);
}

box_t box_grow(box_t box, int points)
{
    for (int axis = X; axis < AXES; axis++) {
        int count = box.count[axis] + 2 * points;
        box = box_slice(box, axis, box.first[axis] - points, count > 0 ? count : 0);
    }
    return box;
}

void box_copy(const nas_t *nas, double *to, box_t to_box, const double *from, box_t from_box,
              box_t part, int width)
{
    size_t doubles = (size_t)width;
    if (!nas_work(nas, box_points(&part) * doubles, 0, 2 * sizeof(double))) {
        return;
    }
    box_t rows = box_slice(part, X, part.first[X], 1);
    BOX_FOR_EACH (at, rows) {
        memcpy(to + box_index(&to_box, at) * doubles, from + box_index(&from_box, at) * doubles,
               (size_t)part.count[X] * doubles * sizeof(double));
    }
}

grid_t grid_of(const app_t *app)
{
    grid_t grid;
    for (int axis = X, below = 1; axis < AXES; axis++) {
        grid.sides[axis] = 1 << log2_of(app->ranks / below) / (AXES - axis);
        grid.place[axis] = app->rank / below % grid.sides[axis];
        below *= grid.sides[axis];
    }
    return grid;
}

box_t grid_share(const grid_t *grid, int edge)
{
    box_t box = {{0}, {edge, edge, edge}};
    for (int axis = X; axis < AXES; axis++) {
        box = box_part(box, axis, grid->sides[axis], grid->place[axis]);
    }
    return box;
}

int grid_neighbour(const grid_t *grid, int axis, int places)
{
    int rank = 0;
    for (int other = Z; other >= X; other--) {
        int side = grid->sides[other];
        rank = rank * side + (grid->place[other] + side + (other == axis ? places : 0)) % side;
    }
    return rank;
}
