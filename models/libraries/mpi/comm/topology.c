#include "models/libraries/mpi/comm/topology.h"

void layout_set(MPI_Comm handle, int topology, int which, const int *values, int count)
{
    comm_t *comm = comm_find(handle);
    if (comm != NULL) {
        comm->topology = topology;
        comm->layout[which] = g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(comm->layout[which], values, (guint)count);
    }
}

void layout_copy(const comm_t *comm, int which, int first, int count, int *to)
{
    for (int i = 0; i < MIN(count, layout_length(comm, which) - first); i++) {
        to[i] = layout_values(comm, which)[first + i];
    }
}

int topology_map(MPI_Comm handle, double nodes, int *newrank)
{
    USE_COMM(comm, handle);
    REQUIRE_POINTER(newrank);
    REQUIRE_INTRA(comm);
    REQUIRE(nodes >= 0 && nodes <= comm->local->size, MPI_ERR_ARG,
            "the topology has %.0f nodes, but the communicator %d ranks", nodes, comm->local->size);
    *newrank = comm->local->rank < nodes ? comm->local->rank : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int topology_keep_mapped(MPI_Comm comm, int newrank, MPI_Comm *newcomm)
{
    return MPI_Comm_split(comm, newrank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, newrank, newcomm);
}

int MPI_Topo_test(MPI_Comm comm, int *status)
{
    ENTER();
    USE_COMM(found, comm);
    REQUIRE_POINTER(status);
    *status = found->topology;
    return MPI_SUCCESS;
}

GArray *topology_neighbours(const comm_t *comm, bool are_targets)
{
    if (comm->topology == MPI_DIST_GRAPH) {
        return g_array_ref(comm->layout[are_targets ? TARGETS : SOURCES]);
    }
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(int));
    if (comm->topology == MPI_GRAPH) {
        const int *end = &layout_values(comm, INDEX)[comm->local->rank];
        for (int edge = comm->local->rank > 0 ? end[-1] : 0; edge < *end; edge++) {
            g_array_append_val(ranks, layout_values(comm, EDGES)[edge]);
        }
        return ranks;
    }
    for (int dimension = 0; dimension < layout_length(comm, SIDES); dimension++) {
        int pair[] = {grid_neighbour(comm, dimension, -1), grid_neighbour(comm, dimension, 1)};
        g_array_append_vals(ranks, pair, 2);
    }
    return ranks;
}
