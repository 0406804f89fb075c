/* Rabenseifner's reductions, for long vectors.
 *
 *   halving:  rank <-> rank xor p/2, p/4, ...; each keeps and reduces half of what it had
 *   then allreduce: the same pairs in reverse swap their results;  reduce: they gather to rank 0
 *
 * Nearest first, the order is rank xor 1, 2, ... So the ranks of a node halve the vector among
 * themselves, and then each takes its own small part across the network.
 *
 * Each costs 2 log2 p a + 2 n b (p - 1) / p, and more off a power of two (see fold.h). */
#include "models/libraries/mpi/coll/fold.h"

/* The `span` parts that the rank holds at that stage. */
static block_t held_by(schedule_t *schedule, const fold_t *fold, block_t data, int rank, int span)
{
    size_t item = (size_t)schedule_reduction(schedule)->type->size;
    return block_slice(data, item, fold->size, rank & -span, (rank & -span) + span);
}

/* A rank's place in the pattern, or the rank at a place: itself, or with its bits reversed. */
static int place_of(const fold_t *fold, int rank, bool is_nearest_first)
{
    int reversed = 0;
    for (int bit = 1; bit < fold->size; bit *= 2) {
        reversed = 2 * reversed + ((rank & bit) != 0);
    }
    return is_nearest_first ? reversed : rank;
}

static fold_t reduce_by_halving(schedule_t *schedule, team_t team, block_t data,
                                bool is_nearest_first)
{
    fold_t fold = fold_in(schedule, team, data);
    int place = place_of(&fold, fold.rank, is_nearest_first);
    for (int span = fold.size / 2; fold.rank >= 0 && span > 0; span /= 2) {
        int peer = fold_member(&fold, place_of(&fold, place ^ span, is_nearest_first));
        block_t kept = held_by(schedule, &fold, data, place, span);
        schedule_exchange(schedule, team, peer, held_by(schedule, &fold, data, place ^ span, span),
                          peer, (block_t){fold.incoming, kept.size});
        schedule_combine(schedule, kept.bytes, fold.incoming, kept.size, true);
    }
    return fold;
}

static void halve_and_double(schedule_t *schedule, team_t team, block_t data, bool is_nearest_first)
{
    fold_t fold = reduce_by_halving(schedule, team, data, is_nearest_first);
    int place = place_of(&fold, fold.rank, is_nearest_first);
    for (int span = 1; fold.rank >= 0 && span < fold.size; span *= 2) {
        int peer = fold_member(&fold, place_of(&fold, place ^ span, is_nearest_first));
        schedule_exchange(schedule, team, peer, held_by(schedule, &fold, data, place, span), peer,
                          held_by(schedule, &fold, data, place ^ span, span));
    }
    fold_out(schedule, &fold, data);
}

void allreduce_rabenseifner(schedule_t *schedule, team_t team, block_t data)
{
    halve_and_double(schedule, team, data, false);
}

void allreduce_nearest_first(schedule_t *schedule, team_t team, block_t data)
{
    halve_and_double(schedule, team, data, true);
}

void reduce_rabenseifner(schedule_t *schedule, team_t team, block_t data)
{
    fold_t fold = reduce_by_halving(schedule, team, data, false);
    for (int span = 1; fold.rank >= 0 && span < fold.size && fold.rank % span == 0; span *= 2) {
        int peer = fold_member(&fold, fold.rank ^ span);
        block_t upper = held_by(schedule, &fold, data, fold.rank | span, span);
        if ((fold.rank & span) != 0) {
            schedule_send(schedule, team, peer, upper.bytes, upper.size);
        } else {
            schedule_receive(schedule, team, peer, upper.bytes, upper.size);
        }
        schedule_wait(schedule);
    }
}
