/* Rings: in each of p - 1 steps, rank -> rank + 1 passes on the block that it has just got.
 *
 *   allgather                                           (p - 1) (a + n b / p)
 *   allreduce: a reducing ring, then an allgather       2 (p - 1) (a + n b / p); must commute
 *   bcast: a binomial scatter, then an allgather        (log2 p + p - 1) a + 2 n b (p - 1) / p */
#include "models/libraries/mpi/coll/algorithms.h"

block_t *blocks_cut(schedule_t *schedule, block_t whole, size_t item, int parts)
{
    block_t *blocks =
        (block_t *)(void *)schedule_scratch(schedule, (size_t)parts * sizeof(block_t));
    for (int i = 0; i < parts; i++) {
        blocks[i] = block_slice(whole, item, parts, i, i + 1);
    }
    return blocks;
}

static block_t block_behind(team_t team, const block_t *blocks, int distance)
{
    return blocks[(team.rank - distance + team.size) % team.size];
}

void allgather_ring(schedule_t *schedule, team_t team, const block_t *blocks)
{
    for (int step = 0; step < team.size - 1; step++) {
        schedule_exchange(schedule, team, team.rank + 1, block_behind(team, blocks, step),
                          team.rank - 1, block_behind(team, blocks, step + 1));
    }
}

void allreduce_ring(schedule_t *schedule, team_t team, block_t data)
{
    size_t item = (size_t)schedule_reduction(schedule)->type->size;
    const block_t *blocks = blocks_cut(schedule, data, item, team.size);
    char *incoming = schedule_scratch(schedule, data.size / (size_t)team.size + item);
    for (int step = 1; step < team.size; step++) {
        block_t next = block_behind(team, blocks, step + 1);
        schedule_exchange(schedule, team, team.rank + 1, block_behind(team, blocks, step),
                          team.rank - 1, (block_t){incoming, next.size});
        schedule_combine(schedule, next.bytes, incoming, next.size, true);
    }
    allgather_ring(schedule, team, blocks);
}

void bcast_scatter_allgather(schedule_t *schedule, team_t team, block_t data)
{
    const block_t *blocks = blocks_cut(schedule, data, 1, team.size);
    scatter_binomial(schedule, team, blocks[team.rank].bytes, data.size);
    /* The root's buffer may be read-only, so what comes back to it goes nowhere. */
    char *discarded =
        team.rank == 0 ? schedule_scratch(schedule, data.size / (size_t)team.size + 1) : NULL;
    for (int step = 0; step < team.size - 1; step++) {
        block_t next = block_behind(team, blocks, step + 1);
        schedule_exchange(schedule, team, team.rank + 1, block_behind(team, blocks, step),
                          team.rank - 1,
                          (block_t){discarded != NULL ? discarded : next.bytes, next.size});
    }
}
