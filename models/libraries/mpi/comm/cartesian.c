/* Cartesian topologies. */
#include "models/libraries/mpi/comm/topology.h"

int MPI_Cart_map(MPI_Comm comm, int ndims, const int *dims, const int *periods, int *newrank)
{
    ENTER();
    USE_COMM(found, comm);
    (void)periods;
    REQUIRE(ndims >= 0, MPI_ERR_DIMS, "ndims is negative (%d)", ndims);
    double nodes = 1;
    for (int i = 0; i < ndims; i++) {
        REQUIRE(dims[i] > 0, MPI_ERR_DIMS, "side %d is %d", i, dims[i]);
        nodes *= dims[i];
    }
    return topology_map(comm, nodes, newrank);
}

int MPI_Cart_create(MPI_Comm comm, int ndims, const int *dims, const int *periods, int reorder,
                    MPI_Comm *comm_cart)
{
    ENTER();
    int rank = 0;
    (void)reorder;
    USE_COMM(parent, comm);
    REQUIRE_POINTER(comm_cart);
    *comm_cart = MPI_COMM_NULL;
    TRY(MPI_Cart_map(comm, ndims, dims, periods, &rank));
    TRY(topology_keep_mapped(comm, rank, comm_cart));
    layout_set(*comm_cart, MPI_CART, SIDES, dims, ndims);
    layout_set(*comm_cart, MPI_CART, PERIODS, periods, ndims);
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm comm, int *ndims)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(ndims);
    *ndims = layout_length(grid, SIDES);
    return MPI_SUCCESS;
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int *coords)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    TRY(comm_check_rank(grid, rank, MPI_ERR_RANK));
    REQUIRE(maxdims >= layout_length(grid, SIDES), MPI_ERR_ARG, "the grid has over %d dimensions",
            maxdims);
    for (int i = layout_length(grid, SIDES) - 1; i >= 0; i--) {
        coords[i] = rank % layout_values(grid, SIDES)[i];
        rank /= layout_values(grid, SIDES)[i];
    }
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm comm, int maxdims, int *dims, int *periods, int *coords)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    TRY(MPI_Cart_coords(comm, grid->local->rank, maxdims, coords));
    for (int i = 0; i < layout_length(grid, SIDES); i++) {
        dims[i] = layout_values(grid, SIDES)[i];
        periods[i] = layout_values(grid, PERIODS)[i] != 0;
    }
    return MPI_SUCCESS;
}

/* Negative if the coordinate is off an open side. */
static int wrap(const comm_t *grid, int dimension, long coordinate)
{
    int side = layout_values(grid, SIDES)[dimension];
    bool is_valid =
        layout_values(grid, PERIODS)[dimension] || (coordinate >= 0 && coordinate < side);
    return is_valid ? (int)((coordinate % side + side) % side) : -1;
}

int MPI_Cart_rank(MPI_Comm comm, const int *coords, int *rank)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(rank);
    int result = 0;
    for (int i = 0; i < layout_length(grid, SIDES); i++) {
        int coordinate = wrap(grid, i, coords[i]);
        REQUIRE(coordinate >= 0, MPI_ERR_ARG, "coordinate %d is off side %d, which is not periodic",
                coords[i], i);
        result = result * layout_values(grid, SIDES)[i] + coordinate;
    }
    *rank = result;
    return MPI_SUCCESS;
}

int grid_neighbour(const comm_t *grid, int dimension, long step)
{
    int stride = 1;
    for (int i = dimension + 1; i < layout_length(grid, SIDES); i++) {
        stride *= layout_values(grid, SIDES)[i];
    }
    int own = grid->local->rank / stride % layout_values(grid, SIDES)[dimension];
    int other = wrap(grid, dimension, own + step);
    return other < 0 ? MPI_PROC_NULL : grid->local->rank + (other - own) * stride;
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(rank_source);
    REQUIRE_POINTER(rank_dest);
    REQUIRE(direction >= 0 && direction < layout_length(grid, SIDES), MPI_ERR_DIMS,
            "the grid has no dimension %d", direction);
    *rank_source = grid_neighbour(grid, direction, -(long)disp);
    *rank_dest = grid_neighbour(grid, direction, disp);
    return MPI_SUCCESS;
}

int MPI_Cart_sub(MPI_Comm comm, const int *remain_dims, MPI_Comm *newcomm)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    int ndims = layout_length(grid, SIDES);
    g_autofree int *sides = g_new0(int, (size_t)ndims + 1);
    g_autofree int *periods = g_new0(int, (size_t)ndims + 1);
    g_autofree int *coords = g_new0(int, (size_t)ndims + 1);
    TRY(MPI_Cart_get(comm, ndims, sides, periods, coords));
    int color = 0;
    int kept = 0;
    for (int i = 0; i < ndims; i++) {
        if (remain_dims[i]) {
            sides[kept] = sides[i];
            periods[kept++] = periods[i];
        } else {
            color = color * sides[i] + coords[i];
        }
    }
    TRY(MPI_Comm_split(comm, color, 0, newcomm));
    layout_set(*newcomm, MPI_CART, SIDES, sides, kept);
    layout_set(*newcomm, MPI_CART, PERIODS, periods, kept);
    return MPI_SUCCESS;
}
