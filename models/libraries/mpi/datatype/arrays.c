/* Subarrays and distributed arrays: built one dimension at a time, from the fastest outwards. */
#include "models/libraries/mpi/datatype/datatype.h"

/* The part of one dimension that is owned: blocks of `length` from `start`, every `period`. */
typedef struct share {
    MPI_Aint size, start, length, period;
} share_t;

/* Takes over the hold on `inner`. */
static datatype_t *add_dimension(datatype_t *inner, share_t share)
{
    MPI_Aint extent = datatype_extent(inner);
    MPI_Aint room = MAX(0, share.size - share.start);
    MPI_Aint whole =
        room < share.length || share.length == 0 ? 0 : (room - share.length) / share.period + 1;
    MPI_Aint rest = CLAMP(room - whole * share.period, 0, share.length);
    run_t *runs = g_new(run_t, 2);
    runs[0] = (run_t){share.start * extent, share.period * extent, whole, share.length, inner};
    runs[1] = (run_t){(share.start + whole * share.period) * extent, 0, 1, rest, inner};
    datatype_t *type = datatype_new(runs, 2);
    datatype_resize(type, 0, share.size * extent);
    datatype_release(inner);
    return type;
}

static datatype_t *build_array(const share_t *shares, int ndims, int order, datatype_t *old)
{
    datatype_t *type = datatype_hold(old);
    for (int i = 0; i < ndims; i++) {
        type = add_dimension(type, shares[order == MPI_ORDER_C ? ndims - 1 - i : i]);
    }
    recipe_add_type(type, old);
    return type;
}

static void add_sizes(datatype_t *type, numbers_t sizes, int ndims)
{
    recipe_add(type, sizes.are_wide ? RECIPE_LARGE_COUNTS : RECIPE_INTEGERS, sizes, ndims);
}

static int check_array(int ndims, int order)
{
    REQUIRE(ndims > 0, MPI_ERR_DIMS, "ndims is %d; an array has at least one dimension", ndims);
    REQUIRE(order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG,
            "the order must be MPI_ORDER_C or MPI_ORDER_FORTRAN");
    return MPI_SUCCESS;
}

static int create_subarray(int ndims, numbers_t sizes, numbers_t subsizes, numbers_t starts,
                           int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    TRY(check_array(ndims, order));
    g_autofree share_t *shares = g_new(share_t, (size_t)ndims);
    for (int i = 0; i < ndims; i++) {
        MPI_Aint size = number_at(sizes, i);
        MPI_Aint start = number_at(starts, i);
        MPI_Aint length = number_at(subsizes, i);
        REQUIRE(length >= 0 && size >= length && start >= 0 && start <= size - length, MPI_ERR_ARG,
                "in dimension %d, %ld items from %ld do not fit in %ld", i, length, start, size);
        shares[i] = (share_t){size, start, length, MAX(1, size)};
    }
    datatype_t *type = build_array(shares, ndims, order, old);
    type->recipe.combiner = MPI_COMBINER_SUBARRAY;
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(&ndims), 1);
    add_sizes(type, sizes, ndims);
    add_sizes(type, subsizes, ndims);
    add_sizes(type, starts, ndims);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(&order), 1);
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

static int create_darray(int size, int rank, int ndims, numbers_t gsizes, const int *distribs,
                         const int *dargs, const int *psizes, int order, MPI_Datatype oldtype,
                         MPI_Datatype *newtype)
{
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    TRY(check_array(ndims, order));
    REQUIRE(rank >= 0 && rank < size, MPI_ERR_RANK, "rank %d is not one of %d", rank, size);
    g_autofree share_t *shares = g_new(share_t, (size_t)ndims);
    MPI_Aint faster = 1; /* the grid of processes is always in C's order */
    for (int i = ndims - 1; i >= 0; i--) {
        MPI_Aint gsize = number_at(gsizes, i);
        REQUIRE(gsize > 0 && psizes[i] > 0, MPI_ERR_ARG, "dimension %d is empty", i);
        MPI_Aint length = distribs[i] == MPI_DISTRIBUTE_NONE     ? gsize
                          : dargs[i] != MPI_DISTRIBUTE_DFLT_DARG ? dargs[i]
                          : distribs[i] == MPI_DISTRIBUTE_CYCLIC
                              ? 1
                              : (gsize + psizes[i] - 1) / psizes[i];
        REQUIRE(length > 0 && (distribs[i] == MPI_DISTRIBUTE_CYCLIC || length * psizes[i] >= gsize),
                MPI_ERR_ARG, "blocks of %ld do not cover dimension %d", length, i);
        shares[i] =
            (share_t){gsize, rank / faster % psizes[i] * length, length, length * psizes[i]};
        faster *= psizes[i];
    }
    REQUIRE(faster == size, MPI_ERR_ARG, "the grid has %ld processes, not %d", faster, size);
    datatype_t *type = build_array(shares, ndims, order, old);
    type->recipe.combiner = MPI_COMBINER_DARRAY;
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(((int[]){size, rank, ndims})), 3);
    add_sizes(type, gsizes, ndims);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(distribs), ndims);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(dargs), ndims);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(psizes), ndims);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(&order), 1);
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

#define DEFINE_ARRAY_CONSTRUCTORS(form, count_t)                                                   \
    int MPI_Type_create_subarray##form(int ndims, const count_t *sizes, const count_t *subsizes,   \
                                       const count_t *starts, int order, MPI_Datatype oldtype,     \
                                       MPI_Datatype *newtype)                                      \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_subarray(ndims, NUMBERS(sizes), NUMBERS(subsizes), NUMBERS(starts), order,   \
                               oldtype, newtype);                                                  \
    }                                                                                              \
    int MPI_Type_create_darray##form(int size, int rank, int ndims, const count_t *gsizes,         \
                                     const int *distribs, const int *dargs, const int *psizes,     \
                                     int order, MPI_Datatype oldtype, MPI_Datatype *newtype)       \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_darray(size, rank, ndims, NUMBERS(gsizes), distribs, dargs, psizes, order,   \
                             oldtype, newtype);                                                    \
    }

DEFINE_ARRAY_CONSTRUCTORS(, int)
DEFINE_ARRAY_CONSTRUCTORS(_c, MPI_Count)
