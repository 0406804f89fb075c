/* The calls that ask about a datatype or an address. */
#include "models/libraries/mpi/datatype/datatype.h"

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    *size = type->size;
    return MPI_SUCCESS;
}

int MPI_Type_size(MPI_Datatype datatype, int *size)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    *size = type->size <= G_MAXINT ? (int)type->size : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

/* The forms with and without _x differ only in the type of their results. */
#define DEFINE_EXTENT_CALL(name, result_t, lower, upper)                                           \
    int name(MPI_Datatype datatype, result_t lb[], result_t extent[])                              \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_TYPE(type, datatype);                                                                  \
        REQUIRE_POINTER(lb);                                                                       \
        REQUIRE_POINTER(extent);                                                                   \
        lb[0] = type->lower;                                                                       \
        *extent = type->upper - type->lower;                                                       \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_EXTENT_CALL(MPI_Type_get_extent, MPI_Aint, lb, ub)
DEFINE_EXTENT_CALL(MPI_Type_get_extent_x, MPI_Count, lb, ub)
DEFINE_EXTENT_CALL(MPI_Type_get_true_extent, MPI_Aint, true_lb, true_ub)
DEFINE_EXTENT_CALL(MPI_Type_get_true_extent_x, MPI_Count, true_lb, true_ub)

int MPI_Type_extent(MPI_Datatype datatype, MPI_Aint *extent)
{
    ENTER();
    return MPI_Type_get_extent(datatype, &(MPI_Aint){0}, extent);
}

int MPI_Type_lb(MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER();
    return MPI_Type_get_extent(datatype, displacement, &(MPI_Aint){0});
}

int MPI_Type_ub(MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(displacement);
    *displacement = type->ub;
    return MPI_SUCCESS;
}

int MPI_Type_get_envelope(MPI_Datatype datatype, int *num_integers, int *num_addresses,
                          int *num_datatypes, int *combiner)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(num_integers);
    REQUIRE_POINTER(num_addresses);
    REQUIRE_POINTER(num_datatypes);
    REQUIRE_POINTER(combiner);
    const recipe_t *recipe = &type->recipe;
    *num_integers = recipe->integers != NULL ? (int)recipe->integers->len : 0;
    *num_addresses = recipe->addresses != NULL ? (int)recipe->addresses->len : 0;
    *num_datatypes = recipe->types != NULL ? (int)recipe->types->len : 0;
    *combiner = recipe->combiner;
    return MPI_SUCCESS;
}

int MPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses,
                          int max_datatypes, int *integers, MPI_Aint *addresses,
                          MPI_Datatype *datatypes)
{
    ENTER();
    USE_TYPE(type, datatype);
    int counts[3] = {0};
    TRY(MPI_Type_get_envelope(datatype, &counts[0], &counts[1], &counts[2], &(int){0}));
    REQUIRE(type->name == NULL, MPI_ERR_TYPE, "%s is predefined, and has no contents", type->name);
    REQUIRE(counts[0] <= max_integers && counts[1] <= max_addresses && counts[2] <= max_datatypes,
            MPI_ERR_ARG, "the arrays are shorter than MPI_Type_get_envelope says");
    for (int i = 0; i < counts[0]; i++) {
        integers[i] = g_array_index(type->recipe.integers, int, i);
    }
    for (int i = 0; i < counts[1]; i++) {
        addresses[i] = g_array_index(type->recipe.addresses, MPI_Aint, i);
    }
    for (int i = 0; i < counts[2]; i++) {
        datatypes[i] = datatype_publish(datatype_hold(type->recipe.types->pdata[i]));
    }
    return MPI_SUCCESS;
}

int MPI_Get_address(const void *location, MPI_Aint *address)
{
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp)
{
    return base + disp;
}

MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2)
{
    return addr1 - addr2;
}
