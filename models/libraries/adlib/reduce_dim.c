/* Reductions along one dimension: a tally for each line, and a tree over the ranks that share those
 * lines. Each copy of a replicated array is reduced apart. */
#include "models/libraries/adlib/loops.h"
#include "models/libraries/adlib/tallies.h"

typedef struct line_reduction {
    adlib_array_t to, from;
    adlib_array_t locations, mask; /* either may be zeroed */
    int dimension;
    long elements;
    tallies_t tallies;
} line_reduction_t;

/* Where the cursor's line starts, in an array that has the reduced dimension. */
static long line_offset(const cursor_t *cursor, const adlib_array_t *array, int dimension)
{
    long offset = 0;
    for (int d = 0; d < cursor->array->rank; d++) {
        offset += cursor->indices[d].slot * array->strides[d + (d >= dimension)];
    }
    return offset;
}

static void fold_line(const line_reduction_t *reduction, const cursor_t *cursor, long line)
{
    const adlib_array_t *from = &reduction->from;
    const adlib_array_t *mask = &reduction->mask;
    int d = reduction->dimension;
    long start = line_offset(cursor, from, d);
    long mask_start = line_offset(cursor, mask, d);
    ADLIB_FOR (i, from->ranges[d]) {
        if (mask->data == NULL ||
            *array_element(mask, mask_start + i.slot * mask->strides[d]) != 0) {
            const char *element = array_element(from, start + i.slot * from->strides[d]);
            tallies_fold(&reduction->tallies, line, number_load(from->type, element), i.global);
        }
    }
}

static void store_line(const line_reduction_t *reduction, const cursor_t *cursor, long line)
{
    const adlib_array_t *locations = &reduction->locations;
    number_store(reduction->to.type, cursor_element(cursor, &reduction->to),
                 reduction->tallies.values[line]);
    if (locations->data != NULL) {
        long greatest = number_identity(ADLIB_MINVAL, locations->type).integer;
        number_t place = {MIN(tallies_place(&reduction->tallies, line), greatest)};
        number_store(locations->type, cursor_element(cursor, locations), place);
    }
}

static void run_reduction(void *part)
{
    line_reduction_t *reduction = part;
    tallies_reset(&reduction->tallies);
    long line = 0;
    FOR_EACH_ELEMENT(cursor, &reduction->to)
    {
        fold_line(reduction, &cursor, line++);
    }
    runtime_charge_arithmetic(reduction->elements,
                              (size_t)reduction->elements * array_element_size(&reduction->from));
    tallies_share(&reduction->tallies);
    line = 0;
    FOR_EACH_ELEMENT(cursor, &reduction->to)
    {
        store_line(reduction, &cursor, line++);
    }
    plan_charge_packing(reduction->tallies.tree.elements, array_element_size(&reduction->to));
}

static void free_reduction(void *part)
{
    g_free(((line_reduction_t *)part)->tallies.values);
    g_free(part);
}

static void take_result(plan_t *plan, const line_reduction_t *reduction,
                        const adlib_array_t *result, const char *name, bool is_count_or_index)
{
    plan_take_array(plan, result, name);
    demand_aligned_without(result, name, &reduction->from, "from", reduction->dimension);
    demand_apart(result, name, &reduction->from, "from");
    demand_apart(result, name, &reduction->mask, "mask");
    if (is_count_or_index) {
        DEMAND(result->type == ADLIB_INT || result->type == ADLIB_LONG,
               "%s is of %s; it needs ADLIB_INT or ADLIB_LONG", name, element_name(result->type));
    } else {
        demand_same_type(result, name, &reduction->from, "from");
    }
}

static plan_t *plan_reduction(line_reduction_t reduction, adlib_operator_t op, bool locates,
                              const adlib_array_t *mask)
{
    plan_t *plan = plan_begin("reduction along a dimension");
    const adlib_array_t *from = &reduction.from;
    plan_take_array(plan, from, "from");
    plan_take_number(plan, op);
    plan_take_number(plan, reduction.dimension);
    plan_take_mask(plan, mask, from, "from");
    reduction.mask = mask != NULL ? *mask : (adlib_array_t){0};
    operator_check(op, locates ? ADLIB_MAXLOC : ADLIB_SUM, locates ? ADLIB_MINLOC : ADLIB_COUNT,
                   from, "from");
    take_result(plan, &reduction, &reduction.to, "to", op == ADLIB_COUNT);
    if (locates) {
        take_result(plan, &reduction, &reduction.locations, "locations", true);
        demand_apart(&reduction.locations, "locations", &reduction.to, "to");
    }
    long lines = local_elements(&reduction.to);
    if (lines > 0) {
        const adlib_range_t *range = &from->ranges[reduction.dimension];
        adlib_group_t sharers =
            range->dimension != COLLAPSED
                ? team_along(range->grid, range->dimension)
                : team_of_member(&from->group, team_member(&from->group, library_self()->rank));
        reduction.elements = local_elements(from);
        reduction.tallies = tallies_new(op, from->type, lines, &sharers);
        plan_add(plan, run_reduction, free_reduction, g_memdup2(&reduction, sizeof reduction));
    }
    return plan_end(plan);
}

adlib_schedule_t *adlib_reduce_dim_schedule(adlib_array_t to, adlib_operator_t op,
                                            adlib_array_t from, int dimension,
                                            const adlib_array_t *mask)
{
    ADLIB_ENTER();
    return plan_reduction((line_reduction_t){.to = to, .from = from, .dimension = dimension}, op,
                          false, mask);
}

adlib_schedule_t *adlib_locate_dim_schedule(adlib_array_t to, adlib_array_t locations,
                                            adlib_operator_t op, adlib_array_t from, int dimension,
                                            const adlib_array_t *mask)
{
    ADLIB_ENTER();
    line_reduction_t reduction = {
        .to = to, .from = from, .locations = locations, .dimension = dimension};
    return plan_reduction(reduction, op, true, mask);
}

void adlib_reduce_dim(adlib_array_t to, adlib_operator_t op, adlib_array_t from, int dimension,
                      const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_run_once(adlib_reduce_dim_schedule(to, op, from, dimension, mask));
}

void adlib_locate_dim(adlib_array_t to, adlib_array_t locations, adlib_operator_t op,
                      adlib_array_t from, int dimension, const adlib_array_t *mask)
{
    ADLIB_ENTER();
    plan_run_once(adlib_locate_dim_schedule(to, locations, op, from, dimension, mask));
}
