/* Trees of radix 4, for the ranks of a many-core node. A rank's parent is itself without its lowest
 * digit that is not zero, and it deals with the three children of a level at once.
 *
 *   bcast:   parent -> rank -> children, the largest subtrees first
 *   reduce:  children, the smallest subtrees first -> rank -> parent
 *
 * Either costs ceil(log4 p) (a + 3 n b). */
#include "models/libraries/mpi/coll/algorithms.h"

enum {
    RADIX = 4
};

/* How many ranks hang under this one, if the team is large enough. */
static int span_of(team_t team)
{
    int span = 1;
    while (span < team.size && team.rank % (RADIX * span) == 0) {
        span *= RADIX;
    }
    return span;
}

static int parent_of(team_t team)
{
    return team.rank - team.rank % (RADIX * span_of(team));
}

static int count_children(team_t team, int step)
{
    return MIN(RADIX - 1, (team.size - 1 - team.rank) / step);
}

void bcast_knomial(schedule_t *schedule, team_t team, block_t data)
{
    if (team.rank != 0) {
        schedule_receive(schedule, team, parent_of(team), data.bytes, data.size);
        schedule_wait(schedule);
    }
    for (int step = span_of(team) / RADIX; step > 0; step /= RADIX) {
        for (int child = 1; child <= count_children(team, step); child++) {
            schedule_send(schedule, team, team.rank + child * step, data.bytes, data.size);
        }
        schedule_wait(schedule);
    }
}

void reduce_knomial(schedule_t *schedule, team_t team, block_t data)
{
    int span = span_of(team);
    char *incoming = schedule_scratch(schedule, span > 1 ? (RADIX - 1) * data.size : 0);
    for (int step = 1; step < span; step *= RADIX) {
        int children = count_children(team, step);
        for (int i = 0; i < children; i++) {
            schedule_receive(schedule, team, team.rank + (i + 1) * step,
                             incoming + (size_t)i * data.size, data.size);
        }
        schedule_wait(schedule);
        for (int i = 0; i < children; i++) {
            schedule_combine(schedule, data.bytes, incoming + (size_t)i * data.size, data.size,
                             true);
        }
    }
    if (team.rank != 0) {
        schedule_send(schedule, team, parent_of(team), data.bytes, data.size);
        schedule_wait(schedule);
    }
}
