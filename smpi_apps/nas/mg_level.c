/* An exchange takes the axes in turn, and later faces carry the ghosts of earlier axes:
 *
 *   Irecv from below and above;  pack and Send down, then up;  Wait and unpack twice
 *
 * A rank is its own neighbour along an axis that is not cut. A lone rank sends nothing. */
#include "mg_level.h"

enum {
    DOWN,
    UP,
    SIDES,
    TAG_WAKE = SIDES
};

level_t level_new(nas_t *nas, int edge)
{
    level_t level = {.nas = nas, .grid = grid_of(&nas->app), .edge = edge};
    level.own = grid_share(&level.grid, edge);
    level.stored = box_grow(level.own, 1);
    level.u = nas_array(nas, box_points(&level.stored), sizeof(double));
    level.r = nas_array(nas, box_points(&level.stored), sizeof(double));
    /* A face of z is the largest, as z is cut most; waking ranks get two planes of a coarser level.
     */
    size_t room = 2 * (size_t)(level.own.count[X] + 3) * (size_t)(level.own.count[Y] + 3);
    level.outgoing = nas_array(nas, room, sizeof(double));
    level.incoming[DOWN] = nas_array(nas, room, sizeof(double));
    level.incoming[UP] = nas_array(nas, room, sizeof(double));
    return level;
}

/* How many places apart the ranks with points are. */
static int spacing(const level_t *level, int axis)
{
    return level->grid.sides[axis] > level->edge ? level->grid.sides[axis] / level->edge : 1;
}

static void exchange_along(const level_t *level, double *array, box_t filled, int axis)
{
    const nas_t *nas = level->nas;
    int first = filled.first[axis];
    int end = box_end(&filled, axis);
    box_t faces[SIDES] = {box_slice(filled, axis, first, 1), box_slice(filled, axis, end - 1, 1)};
    box_t ghosts[SIDES] = {box_slice(filled, axis, first - 1, 1), box_slice(filled, axis, end, 1)};
    int peers[SIDES] = {grid_neighbour(&level->grid, axis, -spacing(level, axis)),
                        grid_neighbour(&level->grid, axis, spacing(level, axis))};
    bool is_alone = nas->app.ranks == 1;
    int count = (int)box_points(&faces[DOWN]);
    MPI_Request requests[SIDES];
    for (int side = DOWN; !is_alone && side < SIDES; side++) {
        MPI_Irecv(level->incoming[side], count, MPI_DOUBLE, peers[side], UP - side, MPI_COMM_WORLD,
                  &requests[side]);
    }
    for (int side = DOWN; side < SIDES; side++) {
        box_copy(nas, is_alone ? level->incoming[UP - side] : level->outgoing, faces[side], array,
                 level->stored, faces[side], 1);
        if (!is_alone) {
            MPI_Send(level->outgoing, count, MPI_DOUBLE, peers[side], side, MPI_COMM_WORLD);
        }
    }
    for (int side = UP; side >= DOWN; side--) {
        if (!is_alone) {
            MPI_Wait(&requests[side], MPI_STATUS_IGNORE);
        }
        box_copy(nas, array, level->stored, level->incoming[side], ghosts[side], ghosts[side], 1);
    }
}

void level_exchange(const level_t *level, double *array)
{
    box_t filled = level->own;
    for (int axis = X; !level_is_idle(level) && axis < AXES; axis++) {
        exchange_along(level, array, filled, axis);
        filled = box_slice(filled, axis, level->stored.first[axis], level->stored.count[axis]);
    }
}

/* A waking rank needs the coarse points on either side of it, and the next rank up has both. Those
 * that wake along one axis pass them on along the next. */
void level_wake_idle(const level_t *coarse, const level_t *fine)
{
    for (int axis = X; !level_is_idle(fine) && axis < AXES; axis++) {
        bool takes_part = spacing(coarse, axis) > spacing(fine, axis);
        for (int later = axis + 1; later < AXES; later++) {
            takes_part = takes_part && coarse->own.count[later] > 0;
        }
        if (!takes_part) {
            continue;
        }
        box_t part = box_slice(coarse->stored, axis, coarse->stored.first[axis], 2);
        int count = (int)box_points(&part);
        int places = spacing(fine, axis);
        if (coarse->own.count[axis] > 0) {
            box_copy(fine->nas, fine->outgoing, part, coarse->u, coarse->stored, part, 1);
            MPI_Send(fine->outgoing, count, MPI_DOUBLE, grid_neighbour(&fine->grid, axis, -places),
                     TAG_WAKE, MPI_COMM_WORLD);
        } else {
            MPI_Recv(coarse->u, count, MPI_DOUBLE, grid_neighbour(&fine->grid, axis, places),
                     TAG_WAKE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}
