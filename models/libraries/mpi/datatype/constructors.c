/* The calls that make and free derived datatypes. */
#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/datatype/datatype.h"

#include <math.h>

static int publish(datatype_t *type, int combiner, datatype_t *old, MPI_Datatype *newtype)
{
    type->recipe.combiner = combiner;
    if (old != NULL) {
        recipe_add_type(type, old);
    }
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

static recipe_list_t list_for(recipe_list_t plain, bool is_large)
{
    return is_large ? RECIPE_LARGE_COUNTS : plain;
}

/* With room to spare, so that sums of a few sizes and offsets fit too. */
static int check_size(double bytes)
{
    REQUIRE(bytes < 0x1p61, MPI_ERR_COUNT, "the datatype would span %.3g bytes", bytes);
    return MPI_SUCCESS;
}

static double span_of(const datatype_t *type)
{
    return MAX((double)type->size, fabs((double)datatype_extent(type)));
}

/* `shape` has the count, the block length and the stride. */
static int create_strided(int combiner, const MPI_Count shape[3], bool is_large,
                          MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    MPI_Count count = shape[0];
    MPI_Count blocklength = shape[1];
    MPI_Aint unit = combiner == MPI_COMBINER_HVECTOR ? 1 : datatype_extent(old);
    REQUIRE_COUNT(count);
    REQUIRE_COUNT(blocklength);
    TRY(check_size((double)count * (double)blocklength * span_of(old)));
    TRY(check_size((double)MAX(count - 1, 1) * fabs((double)shape[2] * (double)unit)));
    datatype_t *type = datatype_of_run(combiner == MPI_COMBINER_CONTIGUOUS
                                           ? (run_t){0, 0, 1, count, old}
                                           : (run_t){0, shape[2] * unit, count, blocklength, old});
    recipe_add(type, list_for(RECIPE_INTEGERS, is_large), NUMBERS(shape),
               combiner == MPI_COMBINER_CONTIGUOUS ? 1
               : combiner == MPI_COMBINER_VECTOR   ? 3
                                                   : 2);
    recipe_add(type, list_for(RECIPE_ADDRESSES, is_large), NUMBERS(shape + 2),
               combiner == MPI_COMBINER_HVECTOR);
    return publish(type, combiner, old, newtype);
}

/* The five list constructors differ in which of these they give for each block. */
typedef struct block_list {
    int combiner;
    MPI_Count count;
    numbers_t lengths, offsets;
    const MPI_Datatype *types;
} block_list_t;

static int check_list(const block_list_t *list, MPI_Count length_count, MPI_Count type_count)
{
    REQUIRE(list->count >= 0, MPI_ERR_COUNT, "count is negative (%ld)", list->count);
    REQUIRE(list->count == 0 || (list->lengths.values && list->types && list->offsets.values),
            MPI_ERR_ARG, "an array is a null pointer");
    for (MPI_Count i = 0; i < length_count; i++) {
        REQUIRE(number_at(list->lengths, i) >= 0, MPI_ERR_ARG, "block %ld has a negative length",
                i);
    }
    for (MPI_Count i = 0; i < type_count; i++) {
        USE_TYPE(item, list->types[i]);
    }
    double bytes = 0;
    for (MPI_Count i = 0; i < list->count; i++) {
        bytes += (double)number_at(list->lengths, i % length_count) *
                 span_of(datatype_find(list->types[i % type_count]));
    }
    return check_size(bytes);
}

static int create_list(block_list_t list, MPI_Datatype *newtype)
{
    REQUIRE_POINTER(newtype);
    bool is_large = list.lengths.are_wide;
    bool is_struct = list.combiner == MPI_COMBINER_STRUCT;
    bool counts_items =
        list.combiner == MPI_COMBINER_INDEXED || list.combiner == MPI_COMBINER_INDEXED_BLOCK;
    bool has_one_length =
        list.combiner == MPI_COMBINER_INDEXED_BLOCK || list.combiner == MPI_COMBINER_HINDEXED_BLOCK;
    MPI_Count length_count = has_one_length ? 1 : list.count;
    MPI_Count type_count = is_struct ? list.count : 1;
    TRY(check_list(&list, length_count, type_count));
    run_t *runs = g_new(run_t, (size_t)list.count);
    for (MPI_Count i = 0; i < list.count; i++) {
        datatype_t *item = datatype_find(list.types[is_struct ? i : 0]);
        MPI_Aint offset = number_at(list.offsets, i) * (counts_items ? datatype_extent(item) : 1);
        runs[i] = (run_t){offset, 0, 1, number_at(list.lengths, has_one_length ? 0 : i), item};
    }
    datatype_t *type = datatype_new(runs, (size_t)list.count);
    MPI_Aint excess = datatype_extent(type) % type->alignment;
    if (is_struct && !type->has_lb && !type->has_ub && excess > 0) {
        type->ub += type->alignment - excess; /* as a C compiler pads a struct */
    }
    recipe_add(type, list_for(RECIPE_INTEGERS, is_large), NUMBERS(&list.count), 1);
    recipe_add(type, list_for(RECIPE_INTEGERS, is_large), list.lengths, length_count);
    recipe_add(type, list_for(counts_items ? RECIPE_INTEGERS : RECIPE_ADDRESSES, is_large),
               list.offsets, list.count);
    for (MPI_Count i = 0; i < type_count; i++) {
        recipe_add_type(type, datatype_find(list.types[i]));
    }
    return publish(type, list.combiner, NULL, newtype);
}

static int create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, bool is_large,
                          MPI_Datatype *newtype)
{
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    const MPI_Aint bounds[] = {lb, extent};
    datatype_t *type = datatype_of_run((run_t){0, 0, 1, 1, old});
    datatype_resize(type, lb, extent);
    recipe_add(type, list_for(RECIPE_ADDRESSES, is_large), NUMBERS(bounds), 2);
    return publish(type, MPI_COMBINER_RESIZED, old, newtype);
}

#define DEFINE_STRIDED(name, combiner, is_large, blocklength, stride, ...)                         \
    int name(__VA_ARGS__, MPI_Datatype oldtype, MPI_Datatype *newtype)                             \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_strided(combiner, (MPI_Count[]){count, blocklength, stride}, is_large,       \
                              oldtype, newtype);                                                   \
    }

#define DEFINE_LIST(name, combiner, lengths, types, ...)                                           \
    int name(__VA_ARGS__, MPI_Datatype *newtype)                                                   \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_list(                                                                        \
            (block_list_t){combiner, count, NUMBERS(lengths), NUMBERS(displacements), types},      \
            newtype);                                                                              \
    }

/* A type remembers which form made it, so each constructor has both of its own. */
#define DEFINE_CONSTRUCTORS(form, count_t, is_large)                                               \
    DEFINE_STRIDED(MPI_Type_contiguous##form, MPI_COMBINER_CONTIGUOUS, is_large, 1, 0,             \
                   count_t count)                                                                  \
    DEFINE_STRIDED(MPI_Type_vector##form, MPI_COMBINER_VECTOR, is_large, blocklength, stride,      \
                   count_t count, count_t blocklength, count_t stride)                             \
    DEFINE_STRIDED(MPI_Type_create_hvector##form, MPI_COMBINER_HVECTOR, is_large, blocklength,     \
                   stride, count_t count, count_t blocklength, MPI_Aint stride)                    \
    DEFINE_LIST(MPI_Type_indexed##form, MPI_COMBINER_INDEXED, blocklengths, &oldtype,              \
                count_t count, const count_t *blocklengths, const count_t *displacements,          \
                MPI_Datatype oldtype)                                                              \
    DEFINE_LIST(MPI_Type_create_hindexed##form, MPI_COMBINER_HINDEXED, blocklengths, &oldtype,     \
                count_t count, const count_t *blocklengths, const MPI_Aint *displacements,         \
                MPI_Datatype oldtype)                                                              \
    DEFINE_LIST(MPI_Type_create_indexed_block##form, MPI_COMBINER_INDEXED_BLOCK, &blocklength,     \
                &oldtype, count_t count, count_t blocklength, const count_t *displacements,        \
                MPI_Datatype oldtype)                                                              \
    DEFINE_LIST(MPI_Type_create_hindexed_block##form, MPI_COMBINER_HINDEXED_BLOCK, &blocklength,   \
                &oldtype, count_t count, count_t blocklength, const MPI_Aint *displacements,       \
                MPI_Datatype oldtype)                                                              \
    DEFINE_LIST(MPI_Type_create_struct##form, MPI_COMBINER_STRUCT, blocklengths, types,            \
                count_t count, const count_t *blocklengths, const MPI_Aint *displacements,         \
                const MPI_Datatype *types)                                                         \
    int MPI_Type_create_resized##form(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,          \
                                      MPI_Datatype *newtype)                                       \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_resized(oldtype, lb, extent, is_large, newtype);                             \
    }

DEFINE_CONSTRUCTORS(, int, false)
DEFINE_CONSTRUCTORS(_c, MPI_Count, true)

int MPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    datatype_t *type = datatype_of_run((run_t){0, 0, 1, 1, old});
    type->is_committed = old->is_committed;
    TRY(publish(type, MPI_COMBINER_DUP, old, newtype));
    return attributes_copy(oldtype, *newtype);
}

int MPI_Type_commit(MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE_POINTER(datatype);
    USE_TYPE(type, *datatype);
    type->is_committed = true;
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE_POINTER(datatype);
    USE_TYPE(type, *datatype);
    REQUIRE(type->name == NULL, MPI_ERR_TYPE, "a predefined datatype cannot be freed");
    TRY(attributes_delete_all(*datatype));
    datatype_release(type);
    handle_free(*datatype);
    *datatype = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
