/* The calls that make and free derived datatypes. */
#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/datatype/datatype.h"

static int publish(datatype_t *type, int combiner, datatype_t *old, MPI_Datatype *newtype)
{
    type->recipe.combiner = combiner;
    if (old != NULL) {
        recipe_add_type(type, old);
    }
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

int MPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    REQUIRE_COUNT(count);
    datatype_t *type = datatype_of_run((run_t){0, 0, 1, count, old});
    recipe_add_integers(type, &count, 1);
    return publish(type, MPI_COMBINER_CONTIGUOUS, old, newtype);
}

int MPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype,
                    MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    REQUIRE_COUNT(count);
    REQUIRE_COUNT(blocklength);
    datatype_t *type =
        datatype_of_run((run_t){0, stride * datatype_extent(old), count, blocklength, old});
    recipe_add_integers(type, (int[]){count, blocklength, stride}, 3);
    return publish(type, MPI_COMBINER_VECTOR, old, newtype);
}

int MPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                            MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    REQUIRE_COUNT(count);
    REQUIRE_COUNT(blocklength);
    datatype_t *type = datatype_of_run((run_t){0, stride, count, blocklength, old});
    recipe_add_integers(type, (int[]){count, blocklength}, 2);
    recipe_add_addresses(type, &stride, 1);
    return publish(type, MPI_COMBINER_HVECTOR, old, newtype);
}

/* The five list constructors differ in which of these they give for each block. */
typedef struct block_list {
    int combiner;
    int count;
    const int *lengths;
    bool has_one_length;
    const int *indices;      /* offsets in items, */
    const MPI_Aint *offsets; /* or in bytes */
    const MPI_Datatype *types;
} block_list_t;

static int check_list(const block_list_t *list, int length_count, int type_count)
{
    REQUIRE(list->count >= 0, MPI_ERR_COUNT, "count is negative (%d)", list->count);
    REQUIRE(list->count == 0 || (list->lengths && list->types && (list->indices || list->offsets)),
            MPI_ERR_ARG, "an array is a null pointer");
    for (int i = 0; i < length_count; i++) {
        REQUIRE(list->lengths[i] >= 0, MPI_ERR_ARG, "block %d has a negative length", i);
    }
    for (int i = 0; i < type_count; i++) {
        USE_TYPE(item, list->types[i]);
    }
    return MPI_SUCCESS;
}

static int create_list(const block_list_t *list, MPI_Datatype *newtype)
{
    REQUIRE_POINTER(newtype);
    bool is_struct = list->combiner == MPI_COMBINER_STRUCT;
    int length_count = list->has_one_length ? 1 : list->count;
    int type_count = is_struct ? list->count : 1;
    TRY(check_list(list, length_count, type_count));
    run_t *runs = g_new(run_t, (size_t)list->count);
    for (int i = 0; i < list->count; i++) {
        datatype_t *item = datatype_find(list->types[is_struct ? i : 0]);
        MPI_Aint offset =
            list->indices ? list->indices[i] * datatype_extent(item) : list->offsets[i];
        runs[i] = (run_t){offset, 0, 1, list->lengths[list->has_one_length ? 0 : i], item};
    }
    datatype_t *type = datatype_new(runs, (size_t)list->count);
    MPI_Aint excess = datatype_extent(type) % type->alignment;
    if (is_struct && !type->has_lb && !type->has_ub && excess > 0) {
        type->ub += type->alignment - excess; /* as a C compiler pads a struct */
    }
    recipe_add_integers(type, &list->count, 1);
    recipe_add_integers(type, list->lengths, length_count);
    recipe_add_integers(type, list->indices, list->indices != NULL ? list->count : 0);
    recipe_add_addresses(type, list->offsets, list->offsets != NULL ? list->count : 0);
    for (int i = 0; i < type_count; i++) {
        recipe_add_type(type, datatype_find(list->types[i]));
    }
    return publish(type, list->combiner, NULL, newtype);
}

int MPI_Type_indexed(int count, const int *blocklengths, const int *displacements,
                     MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    return create_list(&(block_list_t){MPI_COMBINER_INDEXED, count, blocklengths, false,
                                       displacements, NULL, &oldtype},
                       newtype);
}

int MPI_Type_create_hindexed(int count, const int *blocklengths, const MPI_Aint *displacements,
                             MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    return create_list(&(block_list_t){MPI_COMBINER_HINDEXED, count, blocklengths, false, NULL,
                                       displacements, &oldtype},
                       newtype);
}

int MPI_Type_create_indexed_block(int count, int blocklength, const int *displacements,
                                  MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    return create_list(&(block_list_t){MPI_COMBINER_INDEXED_BLOCK, count, &blocklength, true,
                                       displacements, NULL, &oldtype},
                       newtype);
}

int MPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint *displacements,
                                   MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    return create_list(&(block_list_t){MPI_COMBINER_HINDEXED_BLOCK, count, &blocklength, true, NULL,
                                       displacements, &oldtype},
                       newtype);
}

int MPI_Type_create_struct(int count, const int *blocklengths, const MPI_Aint *displacements,
                           const MPI_Datatype *types, MPI_Datatype *newtype)
{
    ENTER();
    return create_list(&(block_list_t){MPI_COMBINER_STRUCT, count, blocklengths, false, NULL,
                                       displacements, types},
                       newtype);
}

int MPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
                            MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    datatype_t *type = datatype_of_run((run_t){0, 0, 1, 1, old});
    datatype_resize(type, lb, extent);
    recipe_add_addresses(type, (MPI_Aint[]){lb, extent}, 2);
    return publish(type, MPI_COMBINER_RESIZED, old, newtype);
}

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
    REQUIRE(type->name == NULL, MPI_ERR_TYPE, "%s is predefined, and cannot be freed", type->name);
    TRY(attributes_delete_all(*datatype));
    datatype_release(type);
    handle_free(*datatype);
    *datatype = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
