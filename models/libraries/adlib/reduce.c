/* Reductions of a whole array, over the active group. Only an element's first copy counts. */
#include "models/libraries/adlib/loops.h"
#include "models/libraries/adlib/tallies.h"

#include <math.h>
#include <string.h>

typedef struct reduction {
    adlib_result_t *result;
    adlib_array_t from, factor, mask; /* the last two may be zeroed */
    long elements;                    /* that the caller folds */
    tallies_t tallies;
} reduction_t;

static const adlib_array_t *if_given(const adlib_array_t *array)
{
    return array->storage != 0 ? array : NULL;
}

static number_t load(const cursor_t *cursor, const adlib_array_t *array, adlib_type_t as)
{
    number_t number = number_load(array->type, cursor_element(cursor, array));
    return element_is_real(as) ? (number_t){.real = number_as_real(array->type, number)} : number;
}

/* In Fortran's order, where the first index runs fastest. */
static long place_of(const cursor_t *cursor)
{
    long place = 0;
    for (int d = cursor->array->rank - 1; d >= 0; d--) {
        place = place * cursor->array->ranges[d].extent + cursor->indices[d].global;
    }
    return place;
}

static void fold_own(const reduction_t *reduction)
{
    const tallies_t *tallies = &reduction->tallies;
    const adlib_array_t *factor = if_given(&reduction->factor);
    const adlib_array_t *mask = if_given(&reduction->mask);
    FOR_EACH_ELEMENT(cursor, &reduction->from)
    {
        if (cursor_is_chosen(&cursor, mask)) {
            number_t value = load(&cursor, &reduction->from, tallies->type);
            if (factor != NULL) {
                value = number_combine(ADLIB_PRODUCT, tallies->type, value,
                                       load(&cursor, factor, tallies->type));
            }
            tallies_fold(tallies, 0, value, operator_locates(tallies->op) ? place_of(&cursor) : 0);
        }
    }
    long operands = reduction->elements * (factor != NULL ? 2 : 1);
    runtime_charge_arithmetic(operands, (size_t)operands * array_element_size(&reduction->from));
}

static void give_result(const reduction_t *reduction)
{
    const tallies_t *tallies = &reduction->tallies;
    number_t value = tallies->values[0];
    adlib_result_t result = {.real = number_as_real(tallies->type, value),
                             .integer = value.integer};
    if (element_is_real(tallies->type)) {
        result.integer = fabs(value.real) < (double)LONG_MAX ? (long)value.real : 0;
    }
    long place = operator_locates(tallies->op) ? tallies_place(tallies, 0) : NO_PLACE;
    for (int d = 0; d < reduction->from.rank; d++) {
        long extent = reduction->from.ranges[d].extent;
        result.location[d] = place != NO_PLACE ? place % extent : NO_PLACE;
        place = place != NO_PLACE ? place / extent : NO_PLACE;
    }
    *reduction->result = result;
}

static void run_reduction(void *part)
{
    reduction_t *reduction = part;
    tallies_reset(&reduction->tallies);
    if (reduction->elements > 0) {
        fold_own(reduction);
    }
    tallies_share(&reduction->tallies);
    give_result(reduction);
}

static void free_reduction(void *part)
{
    g_free(((reduction_t *)part)->tallies.values);
    g_free(part);
}

static plan_t *end_reduction(plan_t *plan, reduction_t reduction, adlib_operator_t op,
                             adlib_type_t type, const adlib_array_t *mask)
{
    DEMAND(reduction.result != NULL, "result is a null pointer");
    if (reduction.from.data != NULL) {
        adlib_group_t copies = array_own_holders(&reduction.from);
        bool is_first = team_rank(&copies, 0) == library_self()->rank;
        reduction.elements = is_first ? local_elements(&reduction.from) : 0;
    }
    reduction.mask = mask != NULL ? *mask : (adlib_array_t){0};
    reduction.tallies = tallies_new(op, type, 1, &library_self()->active);
    plan_add(plan, run_reduction, free_reduction, g_memdup2(&reduction, sizeof reduction));
    return plan_end(plan);
}

adlib_schedule_t *adlib_reduce_schedule(adlib_result_t *result, adlib_operator_t op,
                                        adlib_array_t from, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_t *plan = plan_begin("reduction");
    plan_take_array(plan, &from, "from");
    plan_take_number(plan, op);
    plan_take_mask(plan, mask, &from, "from");
    operator_check(op, ADLIB_SUM, ADLIB_MINLOC, &from, "from");
    return end_reduction(plan, (reduction_t){.result = result, .from = from}, op, from.type, mask);
}

adlib_schedule_t *adlib_dot_product_schedule(adlib_result_t *result, adlib_array_t left,
                                             adlib_array_t right, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_t *plan = plan_begin("dot product");
    plan_take_array(plan, &left, "left");
    plan_take_array(plan, &right, "right");
    plan_take_mask(plan, mask, &left, "left");
    demand_aligned(&right, "right", &left, "left");
    DEMAND(left.type < 0 && right.type < 0 &&
               (left.type == ADLIB_BOOL) == (right.type == ADLIB_BOOL),
           "left is of %s and right of %s; give two of numbers, or two of ADLIB_BOOL",
           element_name(left.type), element_name(right.type));
    bool is_real = element_is_real(left.type) || element_is_real(right.type);
    return end_reduction(plan, (reduction_t){.result = result, .from = left, .factor = right},
                         left.type == ADLIB_BOOL ? ADLIB_ANY : ADLIB_SUM,
                         is_real ? ADLIB_DOUBLE : ADLIB_LONG, mask);
}

adlib_result_t adlib_reduce(adlib_operator_t op, adlib_array_t from, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    adlib_result_t result = {0};
    plan_run_once(adlib_reduce_schedule(&result, op, from, mask));
    return result;
}

double adlib_dot_product(adlib_array_t left, adlib_array_t right, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    adlib_result_t result = {0};
    plan_run_once(adlib_dot_product_schedule(&result, left, right, mask));
    return result.real;
}

#define DEFINE_REDUCTION(type, name, op, field)                                                    \
    type name(adlib_array_t from, const adlib_array_t *mask)                                       \
    {                                                                                              \
        ADLIB_ENTER();                                                                             \
        return adlib_reduce(op, from, mask).field;                                                 \
    }

DEFINE_REDUCTION(double, adlib_sum, ADLIB_SUM, real)
DEFINE_REDUCTION(double, adlib_product, ADLIB_PRODUCT, real)
DEFINE_REDUCTION(double, adlib_maxval, ADLIB_MAXVAL, real)
DEFINE_REDUCTION(double, adlib_minval, ADLIB_MINVAL, real)
DEFINE_REDUCTION(bool, adlib_any, ADLIB_ANY, integer)
DEFINE_REDUCTION(bool, adlib_all, ADLIB_ALL, integer)
DEFINE_REDUCTION(long, adlib_count, ADLIB_COUNT, integer)

static double locate(long *location, adlib_operator_t op, const adlib_array_t *from,
                     const adlib_array_t *mask)
{
    DEMAND_POINTER(location);
    adlib_result_t result = adlib_reduce(op, *from, mask);
    memcpy(location, result.location, (size_t)from->rank * sizeof *location);
    return result.real;
}

double adlib_maxloc(long *location, adlib_array_t from, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    return locate(location, ADLIB_MAXLOC, &from, mask);
}

double adlib_minloc(long *location, adlib_array_t from, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    return locate(location, ADLIB_MINLOC, &from, mask);
}
