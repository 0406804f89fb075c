#include "models/libraries/adlib/group.h"

#include "models/libraries/adlib/device.h"

#include <string.h>

static adlib_group_t team_of_grid(const adlib_group_t *parent, int dimensions, const int *sides)
{
    layout_t grid;
    memset(&grid, 0, sizeof grid); /* interning compares the padding too */
    if (parent != NULL) {
        grid.parent.grid = parent->grid;
        memcpy(grid.parent.fixed, parent->fixed, sizeof parent->fixed);
    }
    grid.dimensions = dimensions;
    grid.size = 1;
    for (int d = 0; d < dimensions; d++) {
        grid.sides[d] = sides[d];
        grid.size *= sides[d];
    }
    return (adlib_group_t){library_intern(&grid, sizeof grid),
                           {FREE, FREE, FREE, FREE, FREE, FREE, FREE}};
}

adlib_group_t team_of_all(void)
{
    return team_of_grid(NULL, 1, &library_self()->ranks);
}

void team_check(const adlib_group_t *group, const char *name)
{
    DEMAND(group->grid != NULL, "%s is not a group; make one with adlib_grid", name);
}

void team_check_dimension(const adlib_group_t *group, int dimension)
{
    DEMAND(dimension >= 0 && dimension < group->grid->dimensions,
           "dimension is %d; the grid's are 0 to %d", dimension, group->grid->dimensions - 1);
}

int team_size(const adlib_group_t *group)
{
    int size = 1;
    for (int d = 0; d < group->grid->dimensions; d++) {
        size *= group->fixed[d] == FREE ? group->grid->sides[d] : 1;
    }
    return size;
}

adlib_group_t team_of_member(const adlib_group_t *group, int member)
{
    adlib_group_t alone = *group;
    for (int d = group->grid->dimensions - 1; d >= 0; d--) {
        if (alone.fixed[d] == FREE) {
            alone.fixed[d] = member % group->grid->sides[d];
            member /= group->grid->sides[d];
        }
    }
    return alone;
}

int team_rank(const adlib_group_t *group, int member)
{
    const layout_t *grid = group->grid;
    adlib_group_t alone = team_of_member(group, member);
    int position = 0;
    for (int d = 0; d < grid->dimensions; d++) {
        position = position * grid->sides[d] + alone.fixed[d];
    }
    return grid->parent.grid != NULL ? team_rank(&grid->parent, position) : position;
}

bool layout_locate(const layout_t *grid, int rank, int *coordinates)
{
    int position = grid->parent.grid != NULL ? team_member(&grid->parent, rank) : rank;
    if (position < 0 || position >= grid->size) {
        return false;
    }
    for (int d = grid->dimensions - 1; d >= 0; d--) {
        coordinates[d] = position % grid->sides[d];
        position /= grid->sides[d];
    }
    return true;
}

int team_member(const adlib_group_t *group, int rank)
{
    int coordinates[ADLIB_MOST_DIMENSIONS] = {0};
    if (!layout_locate(group->grid, rank, coordinates)) {
        return -1;
    }
    int member = 0;
    for (int d = 0; d < group->grid->dimensions; d++) {
        if (group->fixed[d] == FREE) {
            member = member * group->grid->sides[d] + coordinates[d];
        } else if (group->fixed[d] != coordinates[d]) {
            return -1;
        }
    }
    return member;
}

bool team_has_caller(const adlib_group_t *group)
{
    return team_member(group, library_self()->rank) >= 0;
}

bool team_equals(const adlib_group_t *a, const adlib_group_t *b)
{
    return a->grid == b->grid && memcmp(a->fixed, b->fixed, sizeof a->fixed) == 0;
}

bool team_contains(const adlib_group_t *outer, const adlib_group_t *inner)
{
    if (team_equals(outer, inner) || team_size(outer) == library_self()->ranks) {
        return true;
    }
    int size = team_size(inner);
    int member = 0;
    while (member < size && team_member(outer, team_rank(inner, member)) >= 0) {
        member++;
    }
    return member == size;
}

adlib_group_t team_along(const layout_t *grid, int dimension)
{
    adlib_group_t line = {grid, {FREE, FREE, FREE, FREE, FREE, FREE, FREE}};
    layout_locate(grid, library_self()->rank, line.fixed);
    line.fixed[dimension] = FREE;
    return line;
}

adlib_group_t adlib_grid(int dimensions, const int *sides)
{
    ADLIB_ENTER();
    DEMAND(dimensions >= 1 && dimensions <= ADLIB_MOST_DIMENSIONS, "dimensions is %d; give 1 to %d",
           dimensions, ADLIB_MOST_DIMENSIONS);
    DEMAND_POINTER(sides);
    const adlib_group_t *active = &library_self()->active;
    int available = team_size(active);
    int chosen[ADLIB_MOST_DIMENSIONS] = {0};
    double given = 1;
    bool has_choice = false;
    for (int d = 0; d < dimensions; d++) {
        DEMAND(sides[d] >= 0, "side %d is %d; give 1 or more, or 0 to have it chosen", d, sides[d]);
        chosen[d] = sides[d];
        given *= MAX(sides[d], 1);
        has_choice |= sides[d] == 0;
    }
    DEMAND(given <= available,
           "sides need %.0f ranks, but the active group has %d; use more ranks, or a side of 0",
           given, available);
    if (has_choice) {
        mpj_choose_sides(available - available % (int)given, dimensions, chosen);
    }
    /* So that a grid is the same one inside an ADLIB_ON of all ranks as outside. */
    return team_of_grid(available == library_self()->ranks ? NULL : active, dimensions, chosen);
}

adlib_group_t adlib_restrict(adlib_group_t group, int dimension, int coordinate)
{
    ADLIB_ENTER();
    int side = adlib_side(group, dimension);
    DEMAND(coordinate >= 0 && coordinate < side,
           "coordinate is %d; those of dimension %d are 0 to %d", coordinate, dimension, side - 1);
    DEMAND(group.fixed[dimension] == FREE || group.fixed[dimension] == coordinate,
           "group already has dimension %d fixed at %d", dimension, group.fixed[dimension]);
    group.fixed[dimension] = coordinate;
    return group;
}

int adlib_size(adlib_group_t group)
{
    ADLIB_ENTER();
    team_check(&group, "group");
    return team_size(&group);
}

int adlib_side(adlib_group_t group, int dimension)
{
    ADLIB_ENTER();
    team_check(&group, "group");
    team_check_dimension(&group, dimension);
    return group.grid->sides[dimension];
}

int adlib_member(adlib_group_t group)
{
    ADLIB_ENTER();
    team_check(&group, "group");
    return team_member(&group, library_self()->rank);
}

int adlib_coordinate(adlib_group_t group, int dimension)
{
    ADLIB_ENTER();
    int member = adlib_member(group);
    team_check_dimension(&group, dimension);
    return member >= 0 ? team_of_member(&group, member).fixed[dimension] : -1;
}

adlib_group_t adlib_active(void)
{
    ADLIB_ENTER();
    return library_self()->active;
}

adlib_scope_t_ adlib_enter_(adlib_group_t group)
{
    ADLIB_ENTER_AS("ADLIB_ON");
    adlib_state_t *self = library_self();
    team_check(&group, "group");
    DEMAND(team_contains(&self->active, &group), "group has ranks outside the active group");
    adlib_scope_t_ scope = {self->active, team_has_caller(&group)};
    self->active = group;
    return scope;
}

void adlib_leave_(const adlib_scope_t_ *scope)
{
    library_self()->active = scope->outer;
}
