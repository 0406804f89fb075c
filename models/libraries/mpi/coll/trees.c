/* Binomial trees. A rank's parent is itself without its lowest set bit.
 *
 *   bcast, scatter:  parent -> rank -> children, the largest subtree first
 *   reduce, gather:  children, the smallest subtree first -> rank -> parent
 *
 * bcast and reduce cost ceil(log2 p) (a + n b); scatter and gather ceil(log2 p) a + n b (p - 1) /
 * p. A reduction keeps the team's order, so the operator need not commute. */
#include "models/libraries/mpi/coll/algorithms.h"

void bcast_binomial(schedule_t *schedule, team_t team, block_t data)
{
    int span = binomial_span(team);
    if (team.rank != 0) {
        schedule_receive(schedule, team, team.rank - span, data.bytes, data.size);
        schedule_wait(schedule);
    }
    for (int step = span / 2; step > 0; step /= 2) {
        if (team.rank + step < team.size) {
            schedule_send(schedule, team, team.rank + step, data.bytes, data.size);
            schedule_wait(schedule);
        }
    }
}

void reduce_binomial(schedule_t *schedule, team_t team, block_t data)
{
    int span = binomial_span(team);
    char *incoming = schedule_scratch(schedule, data.size);
    for (int step = 1; step < span && team.rank + step < team.size; step *= 2) {
        schedule_receive(schedule, team, team.rank + step, incoming, data.size);
        schedule_wait(schedule);
        schedule_combine(schedule, data.bytes, incoming, data.size, false);
    }
    if (team.rank != 0) {
        schedule_send(schedule, team, team.rank - span, data.bytes, data.size);
        schedule_wait(schedule);
    }
}

/* Where the subtree of `span` ranks from `first` lies among this rank's parts. */
static block_t subtree(team_t team, char *parts, size_t whole, int first, int span)
{
    block_t all = {NULL, whole};
    size_t before = block_slice(all, 1, team.size, team.rank, first).size;
    return (block_t){address_plus(parts, (MPI_Aint)before),
                     block_slice(all, 1, team.size, first, MIN(first + span, team.size)).size};
}

size_t binomial_subtree_bytes(team_t team, size_t whole)
{
    return subtree(team, NULL, whole, team.rank, binomial_span(team)).size;
}

void gather_binomial(schedule_t *schedule, team_t team, char *parts, size_t whole)
{
    int span = binomial_span(team);
    for (int step = 1; step < span && team.rank + step < team.size; step *= 2) {
        block_t child = subtree(team, parts, whole, team.rank + step, step);
        schedule_receive(schedule, team, team.rank + step, child.bytes, child.size);
    }
    schedule_wait(schedule);
    if (team.rank != 0) {
        schedule_send(schedule, team, team.rank - span, parts, binomial_subtree_bytes(team, whole));
        schedule_wait(schedule);
    }
}

void scatter_binomial(schedule_t *schedule, team_t team, char *parts, size_t whole)
{
    int span = binomial_span(team);
    if (team.rank != 0) {
        schedule_receive(schedule, team, team.rank - span, parts,
                         binomial_subtree_bytes(team, whole));
        schedule_wait(schedule);
    }
    for (int step = span / 2; step > 0; step /= 2) {
        if (team.rank + step < team.size) {
            block_t child = subtree(team, parts, whole, team.rank + step, step);
            schedule_send(schedule, team, team.rank + step, child.bytes, child.size);
            schedule_wait(schedule);
        }
    }
}
