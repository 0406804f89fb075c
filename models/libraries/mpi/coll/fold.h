/* Folding a team to a power of two: among the first ranks, each odd one hands its data to the even
 * one before it and sits out. Rank 0 always stays in, and the order of ranks is kept. */
#pragma once

#include "models/libraries/mpi/coll/algorithms.h"

typedef struct fold {
    team_t team;
    int size;
    int rank; /* among those that stay in; -1 for one that sits out */
    int pairs;
    char *incoming; /* room for a copy of the data */
} fold_t;

static inline int fold_member(const fold_t *fold, int rank)
{
    return rank < fold->pairs ? 2 * rank : rank + fold->pairs;
}

static inline fold_t fold_in(schedule_t *schedule, team_t team, block_t data)
{
    int size = greatest_power_of_two(team.size);
    fold_t fold = {team, size, team.rank - (team.size - size), team.size - size,
                   schedule_scratch(schedule, data.size)};
    if (team.rank < 2 * fold.pairs && team.rank % 2 == 1) {
        fold.rank = -1;
        schedule_send(schedule, team, team.rank - 1, data.bytes, data.size);
        schedule_wait(schedule);
    } else if (team.rank < 2 * fold.pairs) {
        fold.rank = team.rank / 2;
        schedule_receive(schedule, team, team.rank + 1, fold.incoming, data.size);
        schedule_wait(schedule);
        schedule_combine(schedule, data.bytes, fold.incoming, data.size, false);
    }
    return fold;
}

/* Gives the result to those that sat out. */
static inline void fold_out(schedule_t *schedule, const fold_t *fold, block_t data)
{
    if (fold->rank < 0) {
        schedule_receive(schedule, fold->team, fold->team.rank - 1, data.bytes, data.size);
    } else if (fold->rank < fold->pairs) {
        schedule_send(schedule, fold->team, fold->team.rank + 1, data.bytes, data.size);
    }
    schedule_wait(schedule);
}
