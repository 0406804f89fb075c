/* The neighbourhood collectives. Each block goes straight to its neighbour, and all receives and
 * sends start at once, as in MPICH and Open MPI. */
#include "models/libraries/mpi/coll/sides.h"
#include "models/libraries/mpi/comm/topology.h"

/* On a grid, what is sent downwards arrives from above. A side of one or two ranks has the same
 * neighbour both ways, and messages match in order, so each pair of receives is swapped. */
static int plan_receives(const call_t *call, const side_t *receive)
{
    g_autoptr(GArray) sources = topology_neighbours(call->comm, false);
    for (guint i = 0; i < sources->len; i++) {
        int position = (int)(call->comm->topology == MPI_CART ? i ^ 1 : i);
        int source = g_array_index(sources, int, position);
        block_t block;
        if (source != MPI_PROC_NULL) {
            TRY(side_use_block(call, receive, position, BUFFER_WRITTEN, &block));
            schedule_receive(call->schedule, team_of(call->comm->local), source, block.bytes,
                             block.size);
        }
    }
    return MPI_SUCCESS;
}

static int plan(const call_t *call, const side_t *send, const side_t *receive, bool sends_one_block)
{
    REQUIRE(call->comm->topology != MPI_UNDEFINED, MPI_ERR_TOPOLOGY,
            "the communicator has no topology");
    TRY(plan_receives(call, receive));
    g_autoptr(GArray) targets = topology_neighbours(call->comm, true);
    block_t block = {0};
    TRY(sends_one_block && targets->len > 0 ? side_use_block(call, send, 0, BUFFER_READ, &block)
                                            : MPI_SUCCESS);
    for (int position = 0; position < (int)targets->len; position++) {
        int target = g_array_index(targets, int, position);
        if (target != MPI_PROC_NULL) {
            TRY(sends_one_block ? MPI_SUCCESS
                                : side_use_block(call, send, position, BUFFER_READ, &block));
            schedule_send(call->schedule, team_of(call->comm->local), target, block.bytes,
                          block.size);
        }
    }
    return MPI_SUCCESS;
}

static int plan_allgather(const call_t *call, const side_t *send, const side_t *receive)
{
    return plan(call, send, receive, true);
}

static int plan_alltoall(const call_t *call, const side_t *send, const side_t *receive)
{
    return plan(call, send, receive, false);
}

DEFINE_EXCHANGES(Neighbor_all, neighbor_all, plan_allgather, plan_alltoall, , int, int, MPI_Aint)
DEFINE_EXCHANGES(Neighbor_all, neighbor_all, plan_allgather, plan_alltoall, _c, MPI_Count, MPI_Aint,
                 MPI_Aint)
