/* A datatype's size, bounds and lifetime. */
#include "models/libraries/mpi/datatype/datatype.h"

/* The least and greatest offsets at which a run has an item. */
static void run_span(const run_t *run, MPI_Aint *low, MPI_Aint *high)
{
    MPI_Aint blocks = (MPI_Aint)(run->count - 1) * run->stride;
    MPI_Aint items = (MPI_Aint)(run->length - 1) * datatype_extent(run->item);
    *low = run->offset + MIN(0, blocks) + MIN(0, items);
    *high = run->offset + MAX(0, blocks) + MAX(0, items);
}

/* A bound that was set explicitly overrules any that data gives. */
static void widen_bounds(datatype_t *type, const run_t *run, bool is_first)
{
    const datatype_t *item = run->item;
    MPI_Aint low = 0;
    MPI_Aint high = 0;
    run_span(run, &low, &high);
    if (is_first || (item->has_lb != type->has_lb ? item->has_lb : low + item->lb < type->lb)) {
        type->lb = low + item->lb;
    }
    if (is_first || (item->has_ub != type->has_ub ? item->has_ub : high + item->ub > type->ub)) {
        type->ub = high + item->ub;
    }
    type->has_lb = type->has_lb || item->has_lb;
    type->has_ub = type->has_ub || item->has_ub;
}

static void add_data(datatype_t *type, const run_t *run)
{
    const datatype_t *item = run->item;
    bool is_first = type->size == 0;
    MPI_Aint low = 0;
    MPI_Aint high = 0;
    run_span(run, &low, &high);
    type->is_dense = type->is_dense && datatype_is_contiguous(item, run->length) &&
                     (run->count == 1 || run->stride == run->length * item->size) &&
                     (is_first || run->offset + item->true_lb == type->true_ub);
    type->true_lb = is_first ? low + item->true_lb : MIN(type->true_lb, low + item->true_lb);
    type->true_ub = is_first ? high + item->true_ub : MAX(type->true_ub, high + item->true_ub);
    type->scalar = is_first || type->scalar == item->scalar ? item->scalar : SCALAR_NONE;
    type->scalar_bytes = item->scalar_bytes;
    type->alignment = MAX(type->alignment, item->alignment);
    type->size += run->count * run->length * item->size;
    type->elements += run->count * run->length * item->elements;
}

datatype_t *datatype_new(run_t *runs, size_t run_count)
{
    datatype_t *type = g_new(datatype_t, 1);
    *type = (datatype_t){.alignment = 1, .is_dense = true, .uses = 1, .runs = runs};
    bool is_first = true;
    for (size_t i = 0; i < run_count; i++) {
        const datatype_t *item = runs[i].item;
        if (runs[i].count * runs[i].length == 0 ||
            !(item->size > 0 || item->has_lb || item->has_ub)) {
            continue;
        }
        widen_bounds(type, &runs[i], is_first);
        is_first = false;
        if (item->size > 0) {
            add_data(type, &runs[i]);
            datatype_hold(runs[i].item);
            runs[type->run_count++] = runs[i];
        }
    }
    return type;
}

datatype_t *datatype_of_run(run_t run)
{
    return datatype_new(g_memdup2(&run, sizeof run), 1);
}

void datatype_resize(datatype_t *type, MPI_Aint lb, MPI_Aint extent)
{
    type->lb = lb;
    type->ub = lb + extent;
    type->has_lb = type->has_ub = true;
}

datatype_t *datatype_hold(datatype_t *type)
{
    type->uses += type->name == NULL;
    return type;
}

void datatype_release(datatype_t *type)
{
    if (type->name != NULL || --type->uses > 0) {
        return;
    }
    for (size_t i = 0; i < type->run_count; i++) {
        datatype_release(type->runs[i].item);
    }
    for (recipe_list_t list = 0; list < RECIPE_LISTS; list++) {
        g_clear_pointer(&type->recipe.numbers[list], g_array_unref);
    }
    g_clear_pointer(&type->recipe.types, g_ptr_array_unref);
    g_free(type->runs);
    g_free(type);
}

MPI_Datatype datatype_publish(datatype_t *type)
{
    return type->name != NULL ? type->handle : handle_new(HANDLE_TYPE, type);
}

void recipe_add(datatype_t *type, recipe_list_t list, numbers_t numbers, MPI_Count count)
{
    if (type->recipe.numbers[list] == NULL) {
        type->recipe.numbers[list] = g_array_new(FALSE, FALSE, sizeof(MPI_Count));
    }
    for (MPI_Count i = 0; i < count; i++) {
        g_array_append_vals(type->recipe.numbers[list], &(MPI_Count){number_at(numbers, i)}, 1);
    }
}

void recipe_add_type(datatype_t *type, datatype_t *used)
{
    if (type->recipe.types == NULL) {
        type->recipe.types = g_ptr_array_new_with_free_func((GDestroyNotify)datatype_release);
    }
    g_ptr_array_add(type->recipe.types, datatype_hold(used));
}
