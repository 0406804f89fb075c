#include "models/hardware/core/counted.h"

#include "models/engine/engine.h"
#include "models/hardware/core/compute.h"
#include "models/hardware/core/core_spec.h"
#include "runtime/translator/own_heap.h"

#include <stdlib.h>

static struct {
    bool is_timed;
    meter_t *meters;
    char *heaps;
    size_t heap_bytes;
    uint64_t started_at;
} counted;

static void fail(const char *message)
{
    engine_fail(1, "rank %d: %s", rank_self(), message);
}

static int compare_nothing(const void *one, const void *other)
{
    (void)one;
    (void)other;
    return 0;
}

/* The C library asks for the host's memory in its first long sort, which one rank would pay for. */
static void prepare_library(void)
{
    static char items[4096];
    qsort(items, sizeof items, 1, compare_nothing);
}

void counted_init(translator_host_t host)
{
    host.fail = fail;
    translator_init(&host);
    counted.meters = g_new0(meter_t, (size_t)job_size());
    if (host.is_timed) {
        counted.is_timed = true;
        prepare_library();
        counted.heap_bytes = own_heap_init(job_size());
        counted.heaps = job_rank_array(counted.heap_bytes);
    }
}

void counted_add_rank(int rank, void *thread_pointer)
{
    const job_program_t *program = job_rank(rank)->program;
    meter_t *meter = &counted.meters[rank];
    meter->program = (uint8_t)program->number;
    meter->copy = rank - program->first_rank;
    meter->thread_pointer = thread_pointer;
}

static void *own_heap(void)
{
    return counted.heaps + (size_t)rank_self() * counted.heap_bytes;
}

meter_t *counted_meter(void)
{
    meter_t *meter = &counted.meters[rank_self()];
    /* The stratum is tested first because it is in a cache line that every slice uses. */
    if (counted.is_timed && meter->sampler.stratum == NULL && meter->spec.clock == 0) {
        meter->spec = core_spec_read();
        own_heap_create(own_heap(), meter->thread_pointer);
    }
    return meter;
}

void counted_start(uint64_t turn)
{
    meter_t *meter = counted_meter();
    counted.started_at = meter->instructions;
    if (counted.is_timed) {
        own_heap_swap(own_heap());
    }
    meter_start(meter, turn);
}

uint64_t counted_stop(void)
{
    const work_t *pieces = NULL;
    size_t count = meter_stop(&pieces);
    uint64_t instructions = counted.meters[rank_self()].instructions - counted.started_at;
    if (counted.is_timed) {
        own_heap_swap(own_heap());
        /* Other ranks may run, and reuse the meter's. */
        work_t first = pieces[0];
        g_autofree work_t *all = count > 1 ? g_memdup2(pieces, count * sizeof *pieces) : NULL;
        compute_spend(count > 1 ? all : &first, count);
    }
    return instructions;
}
