#include "models/hardware/node/sharing.h"

#include "models/hardware/node/node.h"

void node_compute(const work_t *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        thread_advance(work_time(&pieces[i]));
    }
}

double node_cache_share(double wanted)
{
    (void)wanted;
    return param_read(job_self->nodes->params, PARAM_NODE_SHARED_CACHE) /
           node_of_rank(rank_self())->ranks;
}
