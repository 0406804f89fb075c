/* The nodes' memories, which carry the messages within a node and the ranks' own copies. */
#pragma once

#include "models/hardware/fabric/fabric.h"
#include "models/hardware/node/node.h"

/* A rank, as a user of its node's memory. */
typedef struct memory_user {
    stage_t copier;       /* its CPU, as it copies long messages that come to it */
    double copying_until; /* when it will have copied those */
    transfer_t own_use;
    bool is_waiting; /* for that */
} memory_user_t;

typedef struct memory {
    const params_t *params;
    fabric_t *messages, *own_uses; /* both over the same stages */
    stage_t *of_node;
    memory_user_t *users; /* by rank */
    bool counts_copies, has_caches;
} memory_t;

COLD memory_t *memory_new(const params_t *params);

/* It is made, and its parameters are read, when it is first needed. */
static inline memory_t *job_memory(void)
{
    nodes_t *nodes = job_self->nodes;
    return nodes->memory != NULL ? nodes->memory : (nodes->memory = memory_new(nodes->params));
}

/* The bytes of node.bandwidth that a rank's message takes. */
size_t memory_load_of(const memory_t *memory, int rank, size_t length, bool is_copied_once);

/* A long message's copy takes more time than its load on the memory accounts for. These return when
 * that extra time is over: if the copy starts at `start`, or once the target's CPU is free. */
double memory_copy_ready_at(const memory_t *memory, double start, size_t length, size_t load);
double memory_take_turn(memory_t *memory, int target, size_t length, size_t load);

/* The running rank's CPU copies that many bytes; the second makes that copy too. */
void memory_charge_copy(size_t bytes);
void memory_copy(void *to, const void *from, size_t bytes);
double memory_copy_time(size_t bytes);

/* The buffers that the running rank is working through, which decide what stays in the cache. */
void memory_set_working_set(size_t bytes);

/* Work of the running rank that is like copying that many bytes. Call the first before the work is
 * charged, and the second after it, which blocks for as long as the memory then needs. */
void memory_start_use(size_t bytes);
void memory_finish_use(void);
