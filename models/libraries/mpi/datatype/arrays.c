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

static int check_array(int ndims, int order)
{
    REQUIRE(ndims > 0, MPI_ERR_DIMS, "ndims is %d; an array has at least one dimension", ndims);
    REQUIRE(order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG,
            "the order must be MPI_ORDER_C or MPI_ORDER_FORTRAN");
    return MPI_SUCCESS;
}

int MPI_Type_create_subarray(int ndims, const int *sizes, const int *subsizes, const int *starts,
                             int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    TRY(check_array(ndims, order));
    g_autofree share_t *shares = g_new(share_t, (size_t)ndims);
    for (int i = 0; i < ndims; i++) {
        REQUIRE(subsizes[i] >= 0 && starts[i] >= 0 && starts[i] <= (MPI_Aint)sizes[i] - subsizes[i],
                MPI_ERR_ARG, "in dimension %d, %d items from %d do not fit in %d", i, subsizes[i],
                starts[i], sizes[i]);
        shares[i] = (share_t){sizes[i], starts[i], subsizes[i], MAX(1, sizes[i])};
    }
    datatype_t *type = build_array(shares, ndims, order, old);
    type->recipe.combiner = MPI_COMBINER_SUBARRAY;
    recipe_add_integers(type, &ndims, 1);
    recipe_add_integers(type, sizes, ndims);
    recipe_add_integers(type, subsizes, ndims);
    recipe_add_integers(type, starts, ndims);
    recipe_add_integers(type, &order, 1);
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

int MPI_Type_create_darray(int size, int rank, int ndims, const int *gsizes, const int *distribs,
                           const int *dargs, const int *psizes, int order, MPI_Datatype oldtype,
                           MPI_Datatype *newtype)
{
    ENTER();
    USE_TYPE(old, oldtype);
    REQUIRE_POINTER(newtype);
    TRY(check_array(ndims, order));
    REQUIRE(rank >= 0 && rank < size, MPI_ERR_RANK, "rank %d is not one of %d", rank, size);
    g_autofree share_t *shares = g_new(share_t, (size_t)ndims);
    MPI_Aint faster = 1; /* the grid of processes is always in C's order */
    for (int i = ndims - 1; i >= 0; i--) {
        REQUIRE(gsizes[i] > 0 && psizes[i] > 0, MPI_ERR_ARG, "dimension %d is empty", i);
        MPI_Aint length = distribs[i] == MPI_DISTRIBUTE_NONE     ? gsizes[i]
                          : dargs[i] != MPI_DISTRIBUTE_DFLT_DARG ? dargs[i]
                          : distribs[i] == MPI_DISTRIBUTE_CYCLIC
                              ? 1
                              : ((MPI_Aint)gsizes[i] + psizes[i] - 1) / psizes[i];
        REQUIRE(length > 0 &&
                    (distribs[i] == MPI_DISTRIBUTE_CYCLIC || length * psizes[i] >= gsizes[i]),
                MPI_ERR_ARG, "blocks of %ld do not cover dimension %d", length, i);
        shares[i] =
            (share_t){gsizes[i], rank / faster % psizes[i] * length, length, length * psizes[i]};
        faster *= psizes[i];
    }
    REQUIRE(faster == size, MPI_ERR_ARG, "the grid has %ld processes, not %d", faster, size);
    datatype_t *type = build_array(shares, ndims, order, old);
    type->recipe.combiner = MPI_COMBINER_DARRAY;
    recipe_add_integers(type, (int[]){size, rank, ndims}, 3);
    recipe_add_integers(type, gsizes, ndims);
    recipe_add_integers(type, distribs, ndims);
    recipe_add_integers(type, dargs, ndims);
    recipe_add_integers(type, psizes, ndims);
    recipe_add_integers(type, &order, 1);
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}
