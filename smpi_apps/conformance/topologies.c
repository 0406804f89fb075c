/* Distributed graphs and neighbourhood collectives against a table of edges, and MPI_Dims_create
 * against a search of all factors. */
#include "conformance.h"

enum {
    MOST_DEGREE = 2 * MOST_RANKS
};

/* How many edges lead from one rank to another; some lead to itself, and some are double. */
static int edges[MOST_RANKS][MOST_RANKS];

typedef struct neighbours {
    int count;
    int ranks[MOST_DEGREE], weights[MOST_DEGREE];
} neighbours_t;

static int weight_of(int source, int target)
{
    return source * MOST_RANKS + target;
}

static neighbours_t neighbours_of(int own, bool are_targets)
{
    neighbours_t found = {0};
    for (int other = 0; other < ranks; other++) {
        int source = are_targets ? own : other;
        int target = are_targets ? other : own;
        for (int i = 0; i < edges[source][target]; i++) {
            found.weights[found.count] = weight_of(source, target);
            found.ranks[found.count++] = other;
        }
    }
    return found;
}

/* The last rank gives all the edges, so that each of the others must be told of its own. */
static MPI_Comm create_from_one_rank(void)
{
    int sources[MOST_RANKS];
    int degrees[MOST_RANKS];
    int *targets = allocate(ranks * MOST_DEGREE, sizeof(int));
    int *weights = allocate(ranks * MOST_DEGREE, sizeof(int));
    for (int source = 0, total = 0; source < ranks; total += degrees[source++]) {
        neighbours_t out = neighbours_of(source, true);
        sources[source] = source;
        degrees[source] = out.count;
        memcpy(targets + total, out.ranks, (size_t)out.count * sizeof(int));
        memcpy(weights + total, out.weights, (size_t)out.count * sizeof(int));
    }
    MPI_Comm graph = MPI_COMM_NULL;
    bool gives = rank == ranks - 1;
    MPI_Dist_graph_create(WORLD, gives ? ranks : 0, sources, degrees, targets,
                          gives ? weights : MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, false, &graph);
    return graph;
}

/* The nth of several edges between two ranks carries that much more. */
static int label_of(const neighbours_t *all, int position)
{
    bool is_second = position > 0 && all->ranks[position - 1] == all->ranks[position];
    return all->weights[position] + 1000 * is_second;
}

static void exchange_on_graph(MPI_Comm graph, const neighbours_t *in, const neighbours_t *out,
                              int bytes)
{
    unsigned char *sent = allocate(out->count, (size_t)bytes);
    unsigned char *got = allocate(in->count, (size_t)bytes);
    MPI_Count counts[MOST_DEGREE];
    MPI_Aint backwards[MOST_DEGREE];
    for (int i = 0; i < out->count; i++) {
        memcpy(sent + (long)i * bytes, pattern(bytes, label_of(out, i)), (size_t)bytes);
    }
    MPI_Neighbor_alltoall(sent, bytes, MPI_BYTE, got, bytes, MPI_BYTE, graph);
    for (int i = 0; i < in->count; i++) {
        CHECK_THAT(has_pattern(got + (long)i * bytes, bytes, label_of(in, i)),
                   "block %d of a neighbourhood all-to-all is wrong", i);
        counts[i] = bytes;
        backwards[i] = (MPI_Aint)(in->count - 1 - i) * bytes;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ineighbor_allgatherv_c(pattern(bytes, rank), bytes, MPI_BYTE, got, counts, backwards,
                               MPI_BYTE, graph, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < in->count; i++) {
        CHECK_THAT(has_pattern(got + backwards[i], bytes, in->ranks[i]),
                   "block %d of a neighbourhood allgather is wrong", i);
    }
}

static void try_graph(bool is_adjacent, int bytes)
{
    for (int i = 0; i < ranks * ranks; i++) {
        edges[i / ranks][i % ranks] = draw(2) * (1 + draw(2));
    }
    neighbours_t in = neighbours_of(rank, false);
    neighbours_t out = neighbours_of(rank, true);
    MPI_Comm graph = MPI_COMM_NULL;
    if (is_adjacent) {
        MPI_Dist_graph_create_adjacent(WORLD, in.count, in.ranks, in.weights, out.count, out.ranks,
                                       out.weights, MPI_INFO_NULL, false, &graph);
    } else {
        graph = create_from_one_rank();
    }
    neighbours_t told[2] = {{0}};
    int is_weighted = false;
    MPI_Dist_graph_neighbors_count(graph, &told[0].count, &told[1].count, &is_weighted);
    MPI_Dist_graph_neighbors(graph, MOST_DEGREE, told[0].ranks, told[0].weights, MOST_DEGREE,
                             told[1].ranks, told[1].weights);
    CHECK_THAT(is_weighted && memcmp(told, (neighbours_t[]){in, out}, sizeof told) == 0,
               "a distributed graph has other edges than were given");
    exchange_on_graph(graph, &in, &out, bytes);
    MPI_Comm_free(&graph);
    free_all();
}

/* The periodic side has one or two ranks, so its two neighbours are the same rank. */
static void try_grid(void)
{
    int sides[2] = {ranks % 2 == 0 ? 2 : 1, 0};
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Dims_create(ranks, 2, sides);
    MPI_Cart_create(WORLD, 2, sides, (int[]){true, false}, false, &grid);
    int sent[4] = {4 * rank, 4 * rank + 1, 4 * rank + 2, 4 * rank + 3};
    int got[4] = {-1, -1, -1, -1};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Neighbor_alltoall_init(sent, 1, MPI_INT, got, 1, MPI_INT, grid, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    for (int i = 0; i < LENGTH(got); i++) {
        int pair[2];
        MPI_Cart_shift(grid, i / 2, 1, &pair[0], &pair[1]);
        CHECK_THAT(got[i] == (pair[i % 2] == MPI_PROC_NULL ? -1 : 4 * pair[i % 2] + (i ^ 1)),
                   "block %d of an all-to-all on a grid is wrong", i);
    }
    MPI_Comm_free(&grid);
}

static void try_open_chain(void)
{
    int before = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int after = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    int got = -1;
    MPI_Comm chain = MPI_COMM_NULL;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &before, MPI_UNWEIGHTED, 1, &after, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, false, &chain);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, &got, 1, MPI_INT, chain);
    CHECK_THAT(got == rank - 1, "a chain with open ends passed on %d", got);
    MPI_Comm_free(&chain);
}

static void try_dimensions(int nodes)
{
    int least = nodes;
    for (int shortest = 1; shortest * shortest * shortest <= nodes; shortest++) {
        for (int middle = shortest; shortest * middle * middle <= nodes; middle++) {
            int spread = nodes / (shortest * middle) - shortest;
            least = nodes % (shortest * middle) == 0 && spread < least ? spread : least;
        }
    }
    int sides[3] = {0};
    MPI_Dims_create(nodes, 3, sides);
    CHECK_THAT(sides[0] * sides[1] * sides[2] == nodes && sides[0] >= sides[1] &&
                   sides[1] >= sides[2] && sides[0] - sides[2] == least,
               "%d nodes became %d x %d x %d", nodes, sides[0], sides[1], sides[2]);
}

void test_topologies(void)
{
    try_graph(true, greatest_size());
    try_graph(false, 8);
    try_graph(false, 0);
    try_grid();
    try_open_chain();
    for (int nodes = 1; rank == 0 && nodes <= 400; nodes++) {
        try_dimensions(nodes);
    }
}
