/* What the kinds of topology share. Ranks are never reordered: `placement` decides where they are.
 */
#pragma once

#include "models/libraries/mpi/comm/comm.h"

/* The places in a communicator's `layout`, for a grid, a graph and a distributed graph. */
enum {
    SIDES = 0,
    PERIODS = 1,
    INDEX = 0,
    EDGES = 1,
    SOURCES = 0,
    TARGETS = 1,
    SOURCE_WEIGHTS = 2, /* these two are NULL without weights */
    TARGET_WEIGHTS = 3
};

static inline int *layout_values(const comm_t *comm, int which)
{
    return (int *)(void *)comm->layout[which]->data;
}

static inline int layout_length(const comm_t *comm, int which)
{
    return (int)comm->layout[which]->len;
}

/* Does nothing for MPI_COMM_NULL. */
void layout_set(MPI_Comm handle, int topology, int which, const int *values, int count);

/* Copies up to `count` values, from the `first` on. */
void layout_copy(const comm_t *comm, int which, int first, int count, int *to);

#define USE_TOPOLOGY(name, handle, kind)                                                           \
    USE_COMM(name, handle);                                                                        \
    REQUIRE((name)->topology == (kind), MPI_ERR_TOPOLOGY,                                          \
            "the communicator has no " #kind " topology")

/* A topology of that many nodes takes the first ranks. */
int topology_map(MPI_Comm handle, double nodes, int *newrank);
int topology_keep_mapped(MPI_Comm comm, int newrank, MPI_Comm *newcomm);

/* The rank that lies `step` from the caller, or MPI_PROC_NULL. */
int grid_neighbour(const comm_t *grid, int dimension, long step);

/* The ranks to which the caller's edges lead, or from which they come, in the order of a
 * neighbourhood collective's blocks. Beyond a grid's edge lies MPI_PROC_NULL. */
GArray *topology_neighbours(const comm_t *comm, bool are_targets);
