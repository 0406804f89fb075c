/* A job is the ranks that start together. A rank has a copy of a program and a place in the
 * machine, and its threads have the clocks. */
#pragma once

#include "models/engine/platform.h"
#include "models/engine/thread.h"

enum {
    JOB_MOST_ARRAYS = 16
};

/* Most jobs have one program. Several each have a block of the ranks. */
typedef struct job_program {
    int number; /* from 0 */
    int first_rank, ranks;
    char **argv; /* starting with its path */
} job_program_t;

typedef struct rank {
    const job_program_t *program;
    const host_t *host;
    struct node *node;
    const void *globals; /* where its program finds the functions that it calls; may be NULL */
} rank_t;

typedef struct job {
    int size;
    rank_t *ranks;
    thread_t *first_threads; /* by rank */
    struct nodes *nodes;
    struct ports *ports;
    int array_count;
    struct {
        const char *start;
        size_t item_bytes;
    } arrays[JOB_MOST_ARRAYS];
} job_t;

/* The job whose threads and events run. */
extern job_t *job_self;

/* Makes job_self a new job, with a rank on each of those hosts. Its threads have yet to start. */
void job_create(int size, const host_t *const *hosts);

/* Cleared state for each rank, of which it needs the first cache line whenever it runs. */
void *job_rank_array(size_t item_bytes);

/* With many ranks, a turn's cost is mostly that of waiting for its memory, line after line. Asking
 * for all of it at once overlaps the waits. */
void job_prefetch_rank(int rank);

static inline int job_size(void)
{
    return job_self->size;
}

static inline rank_t *job_rank(int rank)
{
    return &job_self->ranks[rank];
}

/* The thread that runs its main function. */
static inline thread_t *rank_thread(int rank)
{
    return &job_self->first_threads[rank];
}

static inline int rank_self(void)
{
    return thread_self->rank;
}
