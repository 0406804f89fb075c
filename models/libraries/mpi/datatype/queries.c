/* The calls that ask about a datatype or an address. */
#include "models/libraries/mpi/datatype/datatype.h"

int MPI_Type_size_c(MPI_Datatype datatype, MPI_Count *size)
{
    ENTER_QUERY();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    *size = type->size;
    return MPI_SUCCESS;
}

/* Programs ask this for each element that they handle, so the common case skips the call's frame.
 */
int MPI_Type_size(MPI_Datatype datatype, int *size)
{
    const datatype_t *predefined = datatype_find_predefined(datatype);
    if (predefined != NULL && size != NULL) {
        *size = (int)predefined->size;
        return MPI_SUCCESS;
    }
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    *size = NARROWED(int, type->size);
    return MPI_SUCCESS;
}

#define DEFINE_EXTENT_CALL(name, lower, upper)                                                     \
    int name(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)                              \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_TYPE(type, datatype);                                                                  \
        REQUIRE_POINTER(lb);                                                                       \
        REQUIRE_POINTER(extent);                                                                   \
        lb[0] = type->lower;                                                                       \
        *extent = type->upper - type->lower;                                                       \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_EXTENT_CALL(MPI_Type_get_extent_c, lb, ub)
DEFINE_EXTENT_CALL(MPI_Type_get_true_extent_c, true_lb, true_ub)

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

static MPI_Count length_of(const recipe_t *recipe, recipe_list_t list)
{
    return recipe->numbers[list] != NULL ? recipe->numbers[list]->len : 0;
}

static MPI_Count type_count_of(const recipe_t *recipe)
{
    return recipe->types != NULL ? recipe->types->len : 0;
}

int MPI_Type_get_envelope_c(MPI_Datatype datatype, MPI_Count *num_integers,
                            MPI_Count *num_addresses, MPI_Count *num_large_counts,
                            MPI_Count *num_datatypes, int *combiner)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE(num_integers && num_addresses && num_large_counts && num_datatypes && combiner,
            MPI_ERR_ARG, "a result is a null pointer");
    *num_integers = length_of(&type->recipe, RECIPE_INTEGERS);
    *num_addresses = length_of(&type->recipe, RECIPE_ADDRESSES);
    *num_large_counts = length_of(&type->recipe, RECIPE_LARGE_COUNTS);
    *num_datatypes = type_count_of(&type->recipe);
    *combiner = type->recipe.combiner;
    return MPI_SUCCESS;
}

#define REQUIRE_PLAIN(type)                                                                        \
    REQUIRE(length_of(&(type)->recipe, RECIPE_LARGE_COUNTS) == 0, MPI_ERR_TYPE,                    \
            "a large-count call made it, so use this call's _c form")

int MPI_Type_get_envelope(MPI_Datatype datatype, int *num_integers, int *num_addresses,
                          int *num_datatypes, int *combiner)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_PLAIN(type);
    REQUIRE(num_integers && num_addresses && num_datatypes && combiner, MPI_ERR_ARG,
            "a result is a null pointer");
    *num_integers = (int)length_of(&type->recipe, RECIPE_INTEGERS);
    *num_addresses = (int)length_of(&type->recipe, RECIPE_ADDRESSES);
    *num_datatypes = (int)type_count_of(&type->recipe);
    *combiner = type->recipe.combiner;
    return MPI_SUCCESS;
}

int MPI_Type_get_contents_c(MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses,
                            MPI_Count max_large_counts, MPI_Count max_datatypes, int *integers,
                            MPI_Aint *addresses, MPI_Count *large_counts, MPI_Datatype *datatypes)
{
    ENTER();
    USE_TYPE(type, datatype);
    const recipe_t *recipe = &type->recipe;
    REQUIRE(recipe->combiner != MPI_COMBINER_NAMED, MPI_ERR_TYPE,
            "%s is predefined, and has no contents", type->name);
    REQUIRE(length_of(recipe, RECIPE_INTEGERS) <= max_integers &&
                length_of(recipe, RECIPE_ADDRESSES) <= max_addresses &&
                length_of(recipe, RECIPE_LARGE_COUNTS) <= max_large_counts &&
                type_count_of(recipe) <= max_datatypes,
            MPI_ERR_ARG, "the arrays are shorter than MPI_Type_get_envelope says");
    for (recipe_list_t list = 0; list < RECIPE_LISTS; list++) {
        for (MPI_Count i = 0; i < length_of(recipe, list); i++) {
            MPI_Count number = g_array_index(recipe->numbers[list], MPI_Count, i);
            if (list == RECIPE_INTEGERS) {
                integers[i] = (int)number;
            } else {
                (list == RECIPE_ADDRESSES ? addresses : large_counts)[i] = number;
            }
        }
    }
    for (MPI_Count i = 0; i < type_count_of(recipe); i++) {
        datatypes[i] = datatype_publish(datatype_hold(recipe->types->pdata[i]));
    }
    return MPI_SUCCESS;
}

int MPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses,
                          int max_datatypes, int *integers, MPI_Aint *addresses,
                          MPI_Datatype *datatypes)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_PLAIN(type);
    return MPI_Type_get_contents_c(datatype, max_integers, max_addresses, 0, max_datatypes,
                                   integers, addresses, &(MPI_Count){0}, datatypes);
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
