/* Graphs that every rank knows whole. */
#include "models/libraries/mpi/comm/topology.h"

int MPI_Graph_map(MPI_Comm comm, int nnodes, const int *index, const int *edges, int *newrank)
{
    ENTER();
    TRY(topology_map(comm, nnodes, newrank));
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
                     MPI_Comm *comm_graph)
{
    ENTER();
    int rank = 0;
    (void)reorder;
    USE_COMM(parent, comm);
    REQUIRE_POINTER(comm_graph);
    *comm_graph = MPI_COMM_NULL;
    TRY(MPI_Graph_map(comm, nnodes, index, edges, &rank));
    TRY(topology_keep_mapped(comm, rank, comm_graph));
    layout_set(*comm_graph, MPI_GRAPH, INDEX, index, nnodes);
    layout_set(*comm_graph, MPI_GRAPH, EDGES, edges, nnodes > 0 ? index[nnodes - 1] : 0);
    return MPI_SUCCESS;
}

int MPI_Graphdims_get(MPI_Comm comm, int *nnodes, int *nedges)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    REQUIRE_POINTER(nnodes);
    REQUIRE_POINTER(nedges);
    *nnodes = layout_length(graph, INDEX);
    *nedges = layout_length(graph, EDGES);
    return MPI_SUCCESS;
}

int MPI_Graph_get(MPI_Comm comm, int maxindex, int maxedges, int *index, int *edges)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    layout_copy(graph, INDEX, 0, maxindex, index);
    layout_copy(graph, EDGES, 0, maxedges, edges);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *nneighbors)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    REQUIRE_POINTER(nneighbors);
    TRY(comm_check_rank(graph, rank, MPI_ERR_RANK));
    const int *index = layout_values(graph, INDEX);
    *nneighbors = index[rank] - (rank > 0 ? index[rank - 1] : 0);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int maxneighbors, int *neighbors)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_GRAPH);
    int count = 0;
    TRY(MPI_Graph_neighbors_count(comm, rank, &count));
    layout_copy(graph, EDGES, layout_values(graph, INDEX)[rank] - count, MIN(count, maxneighbors),
                neighbors);
    return MPI_SUCCESS;
}
