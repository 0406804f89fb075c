/* Shift, cshift and skew: remaps between spans of the two arrays, all in one block-message step.
 * A shift is one remap, a cshift two, and a skew as many for each line that the rank has part of.
 */
#include "models/libraries/adlib/block_schedule.h"
#include "models/libraries/adlib/loops.h"
#include "models/libraries/adlib/rules.h"

static void add_span(block_schedule_t *step, const adlib_array_t *to, const adlib_array_t *from,
                     int dimension, long amount)
{
    long extent = to->ranges[dimension].extent;
    if (amount > -extent && amount < extent) {
        adlib_array_t written = array_span(to, dimension, MAX(-amount, 0), extent - ABS(amount));
        adlib_array_t read = array_span(from, dimension, MAX(amount, 0), extent - ABS(amount));
        block_schedule_add_remap(step, &written, &read);
    }
}

static void add_shift(block_schedule_t *step, const adlib_array_t *to, const adlib_array_t *from,
                      int dimension, long amount, adlib_mode_t mode)
{
    long extent = to->ranges[dimension].extent;
    if (mode == ADLIB_EDGE) {
        add_span(step, to, from, dimension, amount);
    } else if (mode == ADLIB_CYCL && extent > 0) {
        amount = modulo(amount, extent);
        add_span(step, to, from, dimension, amount);
        add_span(step, to, from, dimension, amount - extent);
    }
}

static plan_t *begin_shift(const char *operation, const adlib_array_t *to,
                           const adlib_array_t *from, int dimension)
{
    plan_t *plan = plan_begin(operation);
    plan_take_array(plan, to, "to");
    plan_take_array(plan, from, "from");
    plan_take_number(plan, dimension);
    demand_aligned(to, "to", from, "from");
    demand_same_type(to, "to", from, "from");
    demand_apart(to, "to", from, "from");
    array_check_dimension(from, dimension, "from");
    return plan;
}

static plan_t *plan_shift(const adlib_array_t *to, const adlib_array_t *from, long amount,
                          int dimension, adlib_mode_t mode)
{
    plan_t *plan = begin_shift(mode == ADLIB_CYCL ? "cshift" : "shift", to, from, dimension);
    plan_take_number(plan, amount);
    add_shift(block_schedule_new(plan, to->type), to, from, dimension, amount, mode);
    return plan_end(plan);
}

adlib_schedule_t *adlib_shift_schedule(adlib_array_t to, adlib_array_t from, long amount,
                                       int dimension)
{
    ADLIB_ENTER();
    return plan_shift(&to, &from, amount, dimension, ADLIB_EDGE);
}

adlib_schedule_t *adlib_cshift_schedule(adlib_array_t to, adlib_array_t from, long amount,
                                        int dimension)
{
    ADLIB_ENTER();
    return plan_shift(&to, &from, amount, dimension, ADLIB_CYCL);
}

/* The line along the dimension, at the cursor's indices in all the others. */
static adlib_array_t line_of(const adlib_array_t *array, int dimension, const cursor_t *cursor)
{
    adlib_array_t line = *array;
    for (int d = array->rank - 1; d >= 0; d--) {
        if (d != dimension) {
            line = array_pin(&line, d, cursor->indices[d - (d > dimension)].global);
        }
    }
    return line;
}

adlib_schedule_t *adlib_skew_schedule(adlib_array_t to, adlib_array_t from, adlib_array_t amounts,
                                      int dimension, adlib_mode_t mode)
{
    ADLIB_ENTER();
    plan_t *plan = begin_shift("skew", &to, &from, dimension);
    plan_take_array(plan, &amounts, "amounts");
    plan_take_number(plan, mode);
    demand_integers(&amounts, "amounts");
    demand_aligned_without(&amounts, "amounts", &to, "to", dimension);
    demand_apart(&to, "to", &amounts, "amounts");
    demand_mode(mode, "mode");
    block_schedule_t *step = block_schedule_new(plan, to.type);
    FOR_EACH_ELEMENT(cursor, &amounts)
    {
        adlib_array_t written = line_of(&to, dimension, &cursor);
        adlib_array_t read = line_of(&from, dimension, &cursor);
        long amount = number_load(amounts.type, cursor_element(&cursor, &amounts)).integer;
        add_shift(step, &written, &read, 0, amount, mode);
    }
    return plan_end(plan);
}

void adlib_shift(adlib_array_t to, adlib_array_t from, long amount, int dimension)
{
    ADLIB_ENTER();
    plan_run_once(adlib_shift_schedule(to, from, amount, dimension));
}

void adlib_cshift(adlib_array_t to, adlib_array_t from, long amount, int dimension)
{
    ADLIB_ENTER();
    plan_run_once(adlib_cshift_schedule(to, from, amount, dimension));
}

void adlib_skew(adlib_array_t to, adlib_array_t from, adlib_array_t amounts, int dimension,
                adlib_mode_t mode)
{
    ADLIB_ENTER();
    plan_run_once(adlib_skew_schedule(to, from, amounts, dimension, mode));
}
