#include "models/libraries/adlib/tallies.h"

tallies_t tallies_new(adlib_operator_t op, adlib_type_t type, long count,
                      const adlib_group_t *group)
{
    long numbers = operator_locates(op) ? 2 * count : count;
    return (tallies_t){op, type, count, tree_schedule_over(group, 0, numbers, sizeof(number_t)),
                       g_new(number_t, (size_t)numbers)};
}

void tallies_reset(const tallies_t *tallies)
{
    for (long i = 0; i < tallies->tree.elements; i++) {
        tallies->values[i] =
            i < tallies->count ? number_identity(tallies->op, tallies->type) : (number_t){NO_PLACE};
    }
}

void tallies_fold(const tallies_t *tallies, long which, number_t value, long place)
{
    number_t *tally = &tallies->values[which];
    if (!operator_locates(tallies->op)) {
        *tally = number_combine(tallies->op, tallies->type, *tally, value);
    } else if (number_beats(tallies->op, tallies->type, value, *tally) ||
               (place < tallies_place(tallies, which) &&
                !number_beats(tallies->op, tallies->type, *tally, value))) {
        *tally = value;
        tally[tallies->count].integer = place;
    }
}

static void fold_child(void *context, const void *more)
{
    const tallies_t *tallies = context;
    const number_t *values = more;
    for (long i = 0; i < tallies->count; i++) {
        long place = operator_locates(tallies->op) ? values[tallies->count + i].integer : 0;
        tallies_fold(tallies, i, values[i], place);
    }
    runtime_charge_arithmetic(tallies->count, (size_t)tallies->tree.elements * sizeof(number_t));
}

void tallies_share(tallies_t *tallies)
{
    tree_schedule_reduce(&tallies->tree, tallies->values, fold_child, tallies);
    tree_schedule_broadcast(&tallies->tree, tallies->values);
}
