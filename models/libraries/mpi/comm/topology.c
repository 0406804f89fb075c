/* Cartesian and graph topologies. Ranks are never reordered: `placement` decides where they are. */
#include "models/libraries/mpi/comm/comm.h"

enum {
    SIDES = 0,
    PERIODS = 1,
    INDEX = 0,
    EDGES = 1
};

static int *values_of(const comm_t *comm, int which)
{
    return (int *)(void *)comm->layout[which]->data;
}

static int length_of(const comm_t *comm, int which)
{
    return (int)comm->layout[which]->len;
}

static void set_layout(MPI_Comm handle, int topology, int which, const int *values, int count)
{
    comm_t *comm = comm_find(handle);
    if (comm != NULL) {
        comm->topology = topology;
        comm->layout[which] = g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(comm->layout[which], values, (guint)count);
    }
}

#define USE_TOPOLOGY(name, handle, kind)                                                           \
    USE_COMM(name, handle);                                                                        \
    REQUIRE((name)->topology == (kind), MPI_ERR_TOPOLOGY,                                          \
            "the communicator has no " #kind " topology")

static int map_first_ranks(MPI_Comm handle, double nodes, int *newrank)
{
    USE_COMM(comm, handle);
    REQUIRE_POINTER(newrank);
    REQUIRE_INTRA(comm);
    REQUIRE(nodes >= 0 && nodes <= comm->local->size, MPI_ERR_ARG,
            "the topology has %.0f nodes, but the communicator %d ranks", nodes, comm->local->size);
    *newrank = comm->local->rank < nodes ? comm->local->rank : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

static int keep_mapped_ranks(MPI_Comm comm, int newrank, MPI_Comm *newcomm)
{
    return MPI_Comm_split(comm, newrank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, newrank, newcomm);
}

int MPI_Topo_test(MPI_Comm comm, int *kind)
{
    ENTER();
    USE_COMM(found, comm);
    REQUIRE_POINTER(kind);
    *kind = found->topology;
    return MPI_SUCCESS;
}

/* Splits `nodes` into `count` descending sides, none over `longest`, the first as short as can be.
 */
static bool factorise(int nodes, int count, int longest, int *sides)
{
    if (count <= 1) {
        sides[0] = nodes;
        return count == 1 ? nodes <= longest : nodes == 1;
    }
    for (int side = 1; side <= MIN(nodes, longest); side++) {
        if (nodes % side == 0 && factorise(nodes / side, count - 1, side, sides + 1)) {
            sides[0] = side;
            return true;
        }
    }
    return false;
}

int MPI_Dims_create(int nnodes, int ndims, int *dims)
{
    ENTER();
    REQUIRE(nnodes > 0 && ndims >= 0, MPI_ERR_DIMS, "%d nodes in %d dimensions is no grid", nnodes,
            ndims);
    int open = 0;
    for (int i = 0; i < ndims; i++) {
        REQUIRE(dims[i] == 0 || (dims[i] > 0 && nnodes % dims[i] == 0), MPI_ERR_DIMS,
                "side %d, of %d, does not divide the nodes", i, dims[i]);
        open += dims[i] == 0;
        nnodes /= MAX(dims[i], 1);
    }
    g_autofree int *sides = g_new0(int, (size_t)open + 1);
    REQUIRE(factorise(nnodes, open, nnodes, sides), MPI_ERR_DIMS,
            "the sides given leave nodes over");
    for (int i = 0, next = 0; i < ndims; i++) {
        dims[i] = dims[i] == 0 ? sides[next++] : dims[i];
    }
    return MPI_SUCCESS;
}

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
    return map_first_ranks(comm, nodes, newrank);
}

int MPI_Cart_create(MPI_Comm comm, int ndims, const int *dims, const int *periods, int reorder,
                    MPI_Comm *newcomm)
{
    ENTER();
    int rank = 0;
    (void)reorder;
    TRY(MPI_Cart_map(comm, ndims, dims, periods, &rank));
    TRY(keep_mapped_ranks(comm, rank, newcomm));
    set_layout(*newcomm, MPI_CART, SIDES, dims, ndims);
    set_layout(*newcomm, MPI_CART, PERIODS, periods, ndims);
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm comm, int *ndims)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(ndims);
    *ndims = length_of(grid, SIDES);
    return MPI_SUCCESS;
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int *coords)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    TRY(comm_check_rank(grid, rank, MPI_ERR_RANK));
    REQUIRE(maxdims >= length_of(grid, SIDES), MPI_ERR_ARG, "the grid has over %d dimensions",
            maxdims);
    for (int i = length_of(grid, SIDES) - 1; i >= 0; i--) {
        coords[i] = rank % values_of(grid, SIDES)[i];
        rank /= values_of(grid, SIDES)[i];
    }
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm comm, int maxdims, int *dims, int *periods, int *coords)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    TRY(MPI_Cart_coords(comm, grid->local->rank, maxdims, coords));
    for (int i = 0; i < length_of(grid, SIDES); i++) {
        dims[i] = values_of(grid, SIDES)[i];
        periods[i] = values_of(grid, PERIODS)[i] != 0;
    }
    return MPI_SUCCESS;
}

/* Negative if the coordinate is off an open side. */
static int wrap(const comm_t *grid, int dimension, long coordinate)
{
    int side = values_of(grid, SIDES)[dimension];
    bool is_valid = values_of(grid, PERIODS)[dimension] || (coordinate >= 0 && coordinate < side);
    return is_valid ? (int)((coordinate % side + side) % side) : -1;
}

int MPI_Cart_rank(MPI_Comm comm, const int *coords, int *rank)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(rank);
    int result = 0;
    for (int i = 0; i < length_of(grid, SIDES); i++) {
        int coordinate = wrap(grid, i, coords[i]);
        REQUIRE(coordinate >= 0, MPI_ERR_ARG, "coordinate %d is off side %d, which is not periodic",
                coords[i], i);
        result = result * values_of(grid, SIDES)[i] + coordinate;
    }
    *rank = result;
    return MPI_SUCCESS;
}

static int neighbour(const comm_t *grid, int dimension, long step)
{
    int stride = 1;
    for (int i = dimension + 1; i < length_of(grid, SIDES); i++) {
        stride *= values_of(grid, SIDES)[i];
    }
    int own = grid->local->rank / stride % values_of(grid, SIDES)[dimension];
    int other = wrap(grid, dimension, own + step);
    return other < 0 ? MPI_PROC_NULL : grid->local->rank + (other - own) * stride;
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    REQUIRE_POINTER(rank_source);
    REQUIRE_POINTER(rank_dest);
    REQUIRE(direction >= 0 && direction < length_of(grid, SIDES), MPI_ERR_DIMS,
            "the grid has no dimension %d", direction);
    *rank_source = neighbour(grid, direction, -(long)disp);
    *rank_dest = neighbour(grid, direction, disp);
    return MPI_SUCCESS;
}

int MPI_Cart_sub(MPI_Comm comm, const int *remain_dims, MPI_Comm *newcomm)
{
    ENTER();
    USE_TOPOLOGY(grid, comm, MPI_CART);
    int ndims = length_of(grid, SIDES);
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
    set_layout(*newcomm, MPI_CART, SIDES, sides, kept);
    set_layout(*newcomm, MPI_CART, PERIODS, periods, kept);
    return MPI_SUCCESS;
}

int MPI_Graph_map(MPI_Comm comm, int nnodes, const int *index, const int *edges, int *newrank)
{
    ENTER();
    TRY(map_first_ranks(comm, nnodes, newrank));
    for (int node = 0, edge = 0; node < nnodes; node++) {
        REQUIRE(index[node] >= edge, MPI_ERR_ARG, "the index falls at node %d", node);
        for (; edge < index[node]; edge++) {
            REQUIRE(edges[edge] >= 0 && edges[edge] < nnodes, MPI_ERR_ARG,
                    "edge %d leads to no node", edge);
        }
    }
    return MPI_SUCCESS;
}

int MPI_Graph_create(MPI_Comm comm, int nnodes, const int *index, const int *edges, int reorder,
                     MPI_Comm *newcomm)
{
    ENTER();
    int rank = 0;
    (void)reorder;
    TRY(MPI_Graph_map(comm, nnodes, index, edges, &rank));
    TRY(keep_mapped_ranks(comm, rank, newcomm));
    set_layout(*newcomm, MPI_GRAPH, INDEX, index, nnodes);
    set_layout(*newcomm, MPI_GRAPH, EDGES, edges, nnodes > 0 ? index[nnodes - 1] : 0);
    return MPI_SUCCESS;
}

int MPI_Graphdims_get(MPI_Comm comm, int *nnodes, int *nedges)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    REQUIRE_POINTER(nnodes);
    REQUIRE_POINTER(nedges);
    *nnodes = length_of(graph, INDEX);
    *nedges = length_of(graph, EDGES);
    return MPI_SUCCESS;
}

static void copy_values(const comm_t *comm, int which, int first, int count, int *to)
{
    for (int i = 0; i < MIN(count, length_of(comm, which) - first); i++) {
        to[i] = values_of(comm, which)[first + i];
    }
}

int MPI_Graph_get(MPI_Comm comm, int maxindex, int maxedges, int *index, int *edges)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    copy_values(graph, INDEX, 0, maxindex, index);
    copy_values(graph, EDGES, 0, maxedges, edges);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *nneighbors)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    REQUIRE_POINTER(nneighbors);
    TRY(comm_check_rank(graph, rank, MPI_ERR_RANK));
    const int *index = values_of(graph, INDEX);
    *nneighbors = index[rank] - (rank > 0 ? index[rank - 1] : 0);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int maxneighbors, int *neighbors)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    int count = 0;
    TRY(MPI_Graph_neighbors_count(comm, rank, &count));
    copy_values(graph, EDGES, values_of(graph, INDEX)[rank] - count, MIN(count, maxneighbors),
                neighbors);
    return MPI_SUCCESS;
}
