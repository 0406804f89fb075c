/* Gather and scatter: an inspector turns each subscripted element into a request for a data
 * schedule. As in a remap, each copy of the destination gets every element from its nearest copy of
 * the source. Puts carry their place in the source, so a result never depends on the distribution.
 */
#include "models/libraries/adlib/data_schedule.h"
#include "models/libraries/adlib/loops.h"
#include "models/libraries/adlib/rules.h"

typedef struct inspection {
    const adlib_array_t *cursored, *subscripted;
    const char *cursored_name, *subscripted_name;
    const adlib_array_t *subscripts, *mask;
} inspection_t;

static const char *const subscript_names[ADLIB_MOST_DIMENSIONS] = {
    "subscripts[0]", "subscripts[1]", "subscripts[2]", "subscripts[3]",
    "subscripts[4]", "subscripts[5]", "subscripts[6]"};

static plan_t *begin_irregular(const char *operation, const adlib_array_t *to,
                               const adlib_array_t *from, const inspection_t *inspection)
{
    plan_t *plan = plan_begin(operation);
    plan_take_array(plan, to, "to");
    plan_take_array(plan, from, "from");
    demand_same_type(to, "to", from, "from");
    demand_apart(to, "to", from, "from");
    DEMAND(inspection->subscripted->rank == 0 || inspection->subscripts != NULL,
           "subscripts is a null pointer");
    for (int d = 0; d < inspection->subscripted->rank; d++) {
        const adlib_array_t *subscripts = &inspection->subscripts[d];
        plan_take_array(plan, subscripts, subscript_names[d]);
        demand_integers(subscripts, subscript_names[d]);
        demand_aligned(subscripts, subscript_names[d], inspection->cursored,
                       inspection->cursored_name);
        demand_apart(to, "to", subscripts, subscript_names[d]);
    }
    plan_take_mask(plan, inspection->mask, inspection->cursored, inspection->cursored_name);
    demand_apart(to, "to", inspection->mask, "mask");
    return plan;
}

G_NORETURN static void reject(const inspection_t *inspection, const cursor_t *cursor, int dimension,
                              long index)
{
    GString *place = g_string_new("");
    for (int d = 0; d < cursor->array->rank; d++) {
        g_string_append_printf(place, "%s%ld", d > 0 ? ", " : "", cursor->indices[d].global);
    }
    library_fail(
        "%s is out of bounds at [%s]: index %ld, where dimension %d of %s has an extent of %ld",
        subscript_names[dimension], place->str, index, dimension, inspection->subscripted_name,
        inspection->subscripted->ranges[dimension].extent);
}

/* Returns the offset of the element that the subscripts name, and who holds it. */
static long find_element(const inspection_t *inspection, const cursor_t *cursor,
                         adlib_group_t *holders)
{
    const adlib_array_t *array = inspection->subscripted;
    int coordinates[ADLIB_MOST_DIMENSIONS] = {0};
    long offset = 0;
    for (int d = 0; d < array->rank; d++) {
        const adlib_array_t *subscripts = &inspection->subscripts[d];
        const adlib_range_t *range = &array->ranges[d];
        long index = number_load(subscripts->type, cursor_element(cursor, subscripts)).integer;
        if (index < 0 || index >= range->extent) {
            reject(inspection, cursor, d, index);
        }
        coordinates[d] = range_owner(range, range_cell(range, index));
        offset += range_slot(range, range_cell(range, index)) * array->strides[d];
    }
    *holders = array_holders(array, coordinates);
    return offset;
}

adlib_schedule_t *adlib_gather_schedule(adlib_array_t to, adlib_array_t from,
                                        const adlib_array_t *subscripts, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    inspection_t inspection = {&to, &from, "to", "from", subscripts, mask};
    plan_t *plan = begin_irregular("gather", &to, &from, &inspection);
    data_schedule_t *step = data_schedule_new(plan, &to, &from, false, OPERATOR_REPLACE);
    FOR_EACH_ELEMENT(cursor, &to)
    {
        if (cursor_is_chosen(&cursor, mask)) {
            adlib_group_t holders;
            long offset = find_element(&inspection, &cursor, &holders);
            data_schedule_request(step, nearest_holder(&holders, library_self()->rank),
                                  cursor_offset(&cursor, &to), offset, 0);
        }
    }
    data_schedule_exchange(step);
    return plan_end(plan);
}

static void request_puts(data_schedule_t *step, const inspection_t *inspection,
                         const cursor_t *cursor)
{
    const adlib_array_t *from = inspection->cursored;
    long order = 0;
    for (int d = 0; d < from->rank; d++) {
        order = order * from->ranges[d].extent + cursor->indices[d].global;
    }
    adlib_group_t readers;
    long offset = find_element(inspection, cursor, &readers);
    adlib_group_t own_holders = array_own_holders(from);
    for (int copy = 0, copies = team_size(&readers); copy < copies; copy++) {
        int reader = team_rank(&readers, copy);
        if (nearest_holder(&own_holders, reader) == library_self()->rank) {
            data_schedule_request(step, reader, cursor_offset(cursor, from), offset, order);
        }
    }
}

static plan_t *plan_scatter(const adlib_array_t *to, const adlib_array_t *from,
                            const adlib_array_t *subscripts, const adlib_array_t *mask,
                            adlib_operator_t op)
{
    inspection_t inspection = {from, to, "from", "to", subscripts, mask};
    plan_t *plan = begin_irregular("scatter", to, from, &inspection);
    plan_take_number(plan, op);
    data_schedule_t *step = data_schedule_new(plan, to, from, true, op);
    FOR_EACH_ELEMENT(cursor, from)
    {
        if (cursor_is_chosen(&cursor, mask)) {
            request_puts(step, &inspection, &cursor);
        }
    }
    data_schedule_exchange(step);
    return plan_end(plan);
}

adlib_schedule_t *adlib_scatter_schedule(adlib_array_t to, adlib_array_t from,
                                         const adlib_array_t *subscripts, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    return plan_scatter(&to, &from, subscripts, mask, OPERATOR_REPLACE);
}

adlib_schedule_t *adlib_scatter_combine_schedule(adlib_array_t to, adlib_array_t from,
                                                 const adlib_array_t *subscripts,
                                                 const adlib_array_t *mask, adlib_operator_t op)
{
    ADLIB_ENTER();
    array_check(&from, "from");
    operator_check(op, ADLIB_SUM, ADLIB_ALL, &from, "from");
    return plan_scatter(&to, &from, subscripts, mask, op);
}

void adlib_gather(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                  const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_run_once(adlib_gather_schedule(to, from, subscripts, mask));
}

void adlib_scatter(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                   const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_run_once(adlib_scatter_schedule(to, from, subscripts, mask));
}

void adlib_scatter_combine(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                           const adlib_array_t *mask, adlib_operator_t op)
{
    ADLIB_ENTER();
    plan_run_once(adlib_scatter_combine_schedule(to, from, subscripts, mask, op));
}
