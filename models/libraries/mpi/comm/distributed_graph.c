/* Distributed graphs, of which each rank knows only its own edges. */
#include "models/libraries/mpi/comm/topology.h"
#include "models/libraries/mpi/core/info.h"

/* A rank that gives its own edges may have MPI_PROC_NULL for some, as at the edge of a grid. */
static int check_edges(const comm_t *comm, bool are_own, int count, const int *ranks,
                       const int *weights)
{
    REQUIRE(count >= 0, MPI_ERR_ARG, "a degree is negative (%d)", count);
    REQUIRE(count == 0 || (ranks != NULL && weights != NULL && weights != MPI_WEIGHTS_EMPTY),
            MPI_ERR_ARG, "the ranks or the weights of %d edges are missing", count);
    for (int i = 0; i < count; i++) {
        TRY(are_own && ranks[i] == MPI_PROC_NULL ? MPI_SUCCESS
                                                 : comm_check_rank(comm, ranks[i], MPI_ERR_RANK));
        REQUIRE(weights == MPI_UNWEIGHTED || weights[i] >= 0, MPI_ERR_ARG,
                "the weight of edge %d is negative", i);
    }
    return MPI_SUCCESS;
}

static int create_without_edges(comm_t *parent, MPI_Info info, bool is_weighted, comm_t **graph)
{
    REQUIRE_INTRA(parent);
    TRY(info_check(info));
    TRY(comm_duplicate_privately(parent, graph));
    for (int which = SOURCES; which <= (is_weighted ? TARGET_WEIGHTS : TARGETS); which++) {
        layout_set((*graph)->handle, MPI_DIST_GRAPH, which, NULL, 0);
    }
    return hints_accept((*graph)->handle, info);
}

/* `which` is SOURCES or TARGETS. */
static void add_edges(const comm_t *graph, int which, int count, const int *ranks,
                      const int *weights)
{
    g_array_append_vals(graph->layout[which], ranks, (guint)count);
    if (graph->layout[SOURCE_WEIGHTS + which] != NULL) {
        g_array_append_vals(graph->layout[SOURCE_WEIGHTS + which], weights, (guint)count);
    }
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int *sources,
                                   const int *sourceweights, int outdegree, const int *destinations,
                                   const int *destweights, MPI_Info info, int reorder,
                                   MPI_Comm *comm_dist_graph)
{
    ENTER();
    USE_COMM(parent, comm_old);
    REQUIRE_POINTER(comm_dist_graph);
    (void)reorder;
    TRY(check_edges(parent, true, indegree, sources, sourceweights));
    TRY(check_edges(parent, true, outdegree, destinations, destweights));
    bool is_weighted = sourceweights != MPI_UNWEIGHTED && destweights != MPI_UNWEIGHTED;
    comm_t *graph = NULL;
    TRY(create_without_edges(parent, info, is_weighted, &graph));
    add_edges(graph, SOURCES, indegree, sources, sourceweights);
    add_edges(graph, TARGETS, outdegree, destinations, destweights);
    *comm_dist_graph = graph->handle;
    return MPI_SUCCESS;
}

/* One end of an edge, as it is told to the rank at that end. */
typedef struct edge_end {
    int rank, teller;
    int which, other_rank, weight;
} edge_end_t;

/* GLib's sort is stable, so edges keep the order in which a rank gave them. */
static int compare_ends(const void *first, const void *second)
{
    const edge_end_t *a = first;
    const edge_end_t *b = second;
    return a->rank != b->rank ? a->rank - b->rank : a->teller - b->teller;
}

/* Each rank learns how many others have something to tell it. */
static int count_tellers(const comm_t *parent, const GArray *ends, int *tellers)
{
    g_autofree int *is_told = g_new0(int, (size_t)parent->local->size);
    for (guint i = 0; i < ends->len; i++) {
        is_told[g_array_index(ends, edge_end_t, i).rank] = 1;
    }
    TRY(MPI_Reduce(parent->local->rank == 0 ? MPI_IN_PLACE : is_told, is_told, parent->local->size,
                   MPI_INT, MPI_SUM, 0, parent->handle));
    return MPI_Scatter(is_told, 1, MPI_INT, tellers, 1, MPI_INT, 0, parent->handle);
}

/* Sends each rank its ends in one message, and appends the caller's to `own`. */
static int exchange_ends(MPI_Comm comm, GArray *ends, int tellers, GArray *own)
{
    g_autoptr(GArray) sends = g_array_new(FALSE, FALSE, sizeof(MPI_Request));
    g_array_sort(ends, compare_ends);
    for (guint first = 0, end = 0; first < ends->len; first = end) {
        const edge_end_t *start = &g_array_index(ends, edge_end_t, first);
        while (end < ends->len && g_array_index(ends, edge_end_t, end).rank == start->rank) {
            end++;
        }
        MPI_Request request = MPI_REQUEST_NULL;
        TRY(MPI_Isend_c(start, (MPI_Count)((end - first) * sizeof *start), MPI_BYTE, start->rank, 0,
                        comm, &request));
        g_array_append_val(sends, request);
    }
    for (int i = 0; i < tellers; i++) {
        MPI_Status status;
        MPI_Count bytes = 0;
        guint first = own->len;
        TRY(MPI_Probe(MPI_ANY_SOURCE, 0, comm, &status));
        TRY(MPI_Get_count_c(&status, MPI_BYTE, &bytes));
        g_array_set_size(own, first + (guint)((size_t)bytes / sizeof(edge_end_t)));
        TRY(MPI_Recv_c(&g_array_index(own, edge_end_t, first), bytes, MPI_BYTE, status.MPI_SOURCE,
                       0, comm, MPI_STATUS_IGNORE));
    }
    return MPI_Waitall((int)sends->len, (MPI_Request *)(void *)sends->data, MPI_STATUSES_IGNORE);
}

/* The order of a rank's edges must not depend on the network, so they are sorted by who told. */
static int distribute_edges(const comm_t *parent, const comm_t *graph, GArray *ends)
{
    int tellers = 0;
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(edge_end_t));
    TRY(count_tellers(parent, ends, &tellers));
    MPI_Comm apart =
        comm_new(group_hold(graph->local), NULL, graph->context + CONTEXT_SETUP, graph->errors)
            ->handle;
    TRY(exchange_ends(apart, ends, tellers, own));
    g_array_sort(own, compare_ends);
    for (guint i = 0; i < own->len; i++) {
        const edge_end_t *end = &g_array_index(own, edge_end_t, i);
        add_edges(graph, end->which, 1, &end->other_rank, &end->weight);
    }
    return MPI_Comm_free(&apart);
}

int MPI_Dist_graph_create(MPI_Comm comm_old, int n, const int *sources, const int *degrees,
                          const int *destinations, const int *weights, MPI_Info info, int reorder,
                          MPI_Comm *comm_dist_graph)
{
    ENTER();
    USE_COMM(parent, comm_old);
    REQUIRE_POINTER(comm_dist_graph);
    (void)reorder;
    TRY(check_edges(parent, false, n, sources, degrees));
    int edges = 0;
    for (int i = 0; i < n; i++) {
        edges += degrees[i];
    }
    TRY(check_edges(parent, false, edges, destinations, weights));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(edge_end_t));
    for (int i = 0, edge = 0; i < n; i++) {
        for (int last = edge + degrees[i]; edge < last; edge++) {
            int weight = weights != MPI_UNWEIGHTED ? weights[edge] : 0;
            int teller = parent->local->rank;
            edge_end_t both[] = {{sources[i], teller, TARGETS, destinations[edge], weight},
                                 {destinations[edge], teller, SOURCES, sources[i], weight}};
            g_array_append_vals(ends, both, 2);
        }
    }
    comm_t *graph = NULL;
    TRY(create_without_edges(parent, info, weights != MPI_UNWEIGHTED, &graph));
    *comm_dist_graph = graph->handle;
    return distribute_edges(parent, graph, ends);
}

int MPI_Dist_graph_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_DIST_GRAPH);
    REQUIRE_POINTER(indegree);
    REQUIRE_POINTER(outdegree);
    REQUIRE_POINTER(weighted);
    *indegree = layout_length(graph, SOURCES);
    *outdegree = layout_length(graph, TARGETS);
    *weighted = graph->layout[SOURCE_WEIGHTS] != NULL;
    return MPI_SUCCESS;
}

static void copy_edges(const comm_t *graph, int which, int most, int *ranks, int *weights)
{
    layout_copy(graph, which, 0, most, ranks);
    if (graph->layout[SOURCE_WEIGHTS + which] != NULL && weights != MPI_UNWEIGHTED) {
        layout_copy(graph, SOURCE_WEIGHTS + which, 0, most, weights);
    }
}

int MPI_Dist_graph_neighbors(MPI_Comm comm, int maxindegree, int *sources, int *sourceweights,
                             int maxoutdegree, int *destinations, int *destweights)
{
    ENTER();
    USE_TOPOLOGY(graph, comm, MPI_DIST_GRAPH);
    REQUIRE(maxindegree >= 0 && maxoutdegree >= 0, MPI_ERR_ARG, "a degree is negative");
    copy_edges(graph, SOURCES, maxindegree, sources, sourceweights);
    copy_edges(graph, TARGETS, maxoutdegree, destinations, destweights);
    return MPI_SUCCESS;
}
