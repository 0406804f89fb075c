#include "models/engine/job.h"

#include <assert.h>

enum {
    GLOBAL_BYTES_IN_USE = 256
};

job_t *job_self;

void job_create(int size, const host_t *const *hosts)
{
    job_self = pool_keep(sizeof *job_self);
    *job_self = (job_t){.size = size,
                        .ranks = pool_keep((size_t)size * sizeof(rank_t)),
                        .first_threads = pool_keep((size_t)size * sizeof(thread_t))};
    for (int rank = 0; rank < size; rank++) {
        job_rank(rank)->host = hosts[rank];
        *rank_thread(rank) = thread_make(rank);
    }
}

void *job_rank_array(size_t item_bytes)
{
    void *start = pool_keep((size_t)job_size() * item_bytes);
    assert(job_self->array_count < JOB_MOST_ARRAYS);
    job_self->arrays[job_self->array_count].start = start;
    job_self->arrays[job_self->array_count++].item_bytes = item_bytes;
    return start;
}

void job_prefetch_rank(int rank)
{
    const job_t *job = job_self;
    prefetch(job->ranks[rank].globals, GLOBAL_BYTES_IN_USE);
    for (int i = 0; i < job->array_count; i++) {
        prefetch(job->arrays[i].start + (size_t)rank * job->arrays[i].item_bytes, 1);
    }
}
