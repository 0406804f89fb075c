#include "tools/orrery/mpiexec/layout.h"

#include "support/arena.h"
#include "tools/orrery/mpiexec/hosts.h"

#include <string.h>

/* So many ranks in a row go to one node. */
typedef struct turn {
    int node, ranks;
} turn_t;

/* The different hosts, in the order in which they are first named. */
typedef struct nodes {
    int count;
    int *slots;
    turn_t *turns; /* one for each entry of the host list */
} nodes_t;

static bool fills_cores(const layout_request_t *request)
{
    return request->mapping == ORDER_BY_SLOT || request->mapping == ORDER_BY_SOCKET;
}

bool layout_needs_machine(const layout_request_t *request)
{
    return request->hosts->len > 0 || request->per_socket > 0 || request->per_core > 0 ||
           fills_cores(request) || request->ranking == ORDER_BY_SOCKET;
}

static int cores_of(const machine_t *machine)
{
    return (int)MIN(machine->params.values[PARAM_NODE_CORES], SHAPE_MOST_NODES);
}

static int sockets_of(const machine_t *machine)
{
    return (int)machine->params.values[PARAM_NODE_SOCKETS];
}

static int limited(gint64 count)
{
    return (int)MIN(count, SHAPE_MOST_NODES + 1);
}

/* 0 if the options do not say. */
static int wished_per_node(const layout_request_t *request, const machine_t *machine)
{
    if (request->per_socket > 0) {
        return limited((gint64)request->per_socket * sockets_of(machine));
    }
    if (request->per_core > 0) {
        return limited((gint64)request->per_core * cores_of(machine));
    }
    return request->per_node;
}

/* Of a host whose slots nothing states. */
static int usual_slots(const layout_request_t *request, const machine_t *machine)
{
    if (!fills_cores(request)) {
        return 1;
    }
    return MAX(cores_of(machine) /
                   (request->cores_per_rank > 0 ? request->cores_per_rank : machine->threads),
               1);
}

static nodes_t list_nodes(const layout_request_t *request, const machine_t *machine)
{
    const GPtrArray *hosts = request->hosts;
    nodes_t nodes = {.slots = arena_alloc(hosts->len * sizeof(int)),
                     .turns = arena_alloc(hosts->len * sizeof(turn_t))};
    g_autoptr(GHashTable) first_turns = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < hosts->len; i++) {
        const host_t *host = hosts->pdata[i];
        const turn_t *first = g_hash_table_lookup(first_turns, host->name);
        nodes.turns[i].node = first != NULL ? first->node : nodes.count;
        if (first == NULL) {
            nodes.count++;
            g_hash_table_insert(first_turns, (void *)host->name, &nodes.turns[i]);
        }
    }
    /* A file that repeats names has a line for each slot. */
    int usual = (guint)nodes.count < hosts->len ? 1 : usual_slots(request, machine);
    for (guint i = 0; i < hosts->len; i++) {
        const host_t *host = hosts->pdata[i];
        turn_t *turn = &nodes.turns[i];
        turn->ranks = host->slots > 0 ? host->slots : usual;
        nodes.slots[turn->node] = limited((gint64)nodes.slots[turn->node] + turn->ranks);
    }
    return nodes;
}

/* Gives each rank a node. When all slots are taken, it starts again at the first. */
static void deal(const nodes_t *nodes, order_t order, int ranks, int *node_of_rank)
{
    int most = 1;
    for (int node = 0; node < nodes->count; node++) {
        most = MAX(most, nodes->slots[node]);
    }
    int rank = 0;
    for (int round = 0; rank < ranks; round = (round + 1) % most) {
        for (int node = 0; node < nodes->count; node++) {
            int share = order == ORDER_BY_NODE ? round < nodes->slots[node] : nodes->slots[node];
            for (int i = 0; i < share && rank < ranks; i++) {
                node_of_rank[rank++] = node;
            }
        }
    }
}

/* As the host list is written, over and over. */
static void deal_as_listed(const turn_t *turns, guint count, int ranks, int *node_of_rank)
{
    int rank = 0;
    for (guint at = 0; rank < ranks; at = (at + 1) % count) {
        for (int i = 0; i < turns[at].ranks && rank < ranks; i++) {
            node_of_rank[rank++] = turns[at].node;
        }
    }
}

static bool match_placement(const int *node_of_rank, layout_t *layout, GError **error)
{
    int nodes_used = (layout->ranks + layout->ppn - 1) / layout->ppn;
    bool is_block = true;
    bool is_cyclic = true;
    for (int rank = 0; rank < layout->ranks; rank++) {
        is_block = is_block && node_of_rank[rank] == rank / layout->ppn;
        is_cyclic = is_cyclic && node_of_rank[rank] == rank % nodes_used;
    }
    if (!is_block && !is_cyclic) {
        return FAIL(error,
                    "the host list places %d ranks unevenly, or goes round its slots twice, and "
                    "Orrery only fills equal nodes or has them take turns; give every host the "
                    "same slots and a rank for each slot, or give -ppn in place of the hosts",
                    layout->ranks);
    }
    layout->is_cyclic = !is_block;
    return true;
}

static bool lay_out_on_hosts(const layout_request_t *request, const machine_t *machine,
                             layout_t *layout, GError **error)
{
    nodes_t nodes = list_nodes(request, machine);
    int per_node = wished_per_node(request, machine);
    int all_slots = 0;
    for (int node = 0; node < nodes.count; node++) {
        nodes.slots[node] = per_node > 0 ? per_node : nodes.slots[node];
        all_slots = limited((gint64)all_slots + nodes.slots[node]);
    }
    layout->ranks = request->ranks > 0 ? request->ranks : all_slots;
    g_autofree int *node_of_rank = g_new0(int, (size_t)layout->ranks);
    if (request->mapping == ORDER_UNSAID && per_node == 0) {
        deal_as_listed(nodes.turns, request->hosts->len, layout->ranks, node_of_rank);
    } else {
        deal(&nodes, request->mapping, layout->ranks, node_of_rank);
    }

    /* From here on, a node's slots are the ranks that it got. */
    memset(nodes.slots, 0, (size_t)nodes.count * sizeof(int));
    for (int rank = 0; rank < layout->ranks; rank++) {
        nodes.slots[node_of_rank[rank]]++;
    }
    if (request->ranking != ORDER_UNSAID) {
        deal(&nodes, request->ranking, layout->ranks, node_of_rank);
    }
    layout->ppn = nodes.slots[0];
    return match_placement(node_of_rank, layout, error);
}

bool layout_find(const layout_request_t *request, const machine_t *machine, layout_t *layout,
                 GError **error)
{
    order_t order = request->ranking != ORDER_UNSAID ? request->ranking : request->mapping;
    layout->is_spread = request->per_socket > 0 || request->mapping == ORDER_BY_SOCKET;
    if (request->hosts->len == 0) {
        /* There are as many nodes as the ranks need, or one if nothing counts the ranks. */
        int per_node = wished_per_node(request, machine);
        layout->ppn = per_node > 0 ? per_node : usual_slots(request, machine);
        layout->ranks = request->ranks > 0 ? request->ranks : layout->ppn;
        layout->is_cyclic = order == ORDER_BY_NODE && layout->ppn > 1;
    } else if (!lay_out_on_hosts(request, machine, layout, error)) {
        return false;
    }
    if (order == ORDER_BY_SOCKET && sockets_of(machine) > 1 &&
        MIN(layout->ppn, layout->ranks) > 1) {
        return FAIL(error,
                    "%s socket cannot be obeyed: Orrery gives each of this platform's %d sockets a "
                    "block of ranks; use --rank-by core",
                    request->ranking == ORDER_BY_SOCKET ? "--rank-by" : "--map-by",
                    sockets_of(machine));
    }
    return true;
}
