#include "models/hardware/core/compute.h"

#include "models/engine/noise.h"
#include "models/engine/trace.h"
#include "models/hardware/core/preemption.h"
#include "models/hardware/node/caches.h"
#include "models/hardware/node/sharing.h"

#include <math.h>

typedef struct core {
    double speed;
    double pace;      /* 1, or slow.cpu */
    double footprint; /* see cpu_set_footprint() */
    double times[COMPUTE_PARTS];
} core_t;

static struct {
    core_t *cores;
    cpu_model_t model;
    double memory_bandwidth;
} cpu;

static void disturb(const params_t *params)
{
    double pace = params->values[PARAM_SLOW_CPU];
    const host_t *slow =
        pace != 1 ? job_rank((int)param_read(params, PARAM_SLOW_RANK))->host : NULL;
    for (int rank = 0; rank < job_size(); rank++) {
        cpu.cores[rank].pace = job_rank(rank)->host == slow ? pace : 1;
    }
    if (param_read(params, PARAM_NOISE_DURATION) > 0) {
        noise_init((uint32_t)param_read(params, PARAM_SEED), param_read(params, PARAM_NOISE_PERIOD),
                   param_read(params, PARAM_NOISE_DURATION));
    }
}

void compute_init(const params_t *params)
{
    cpu.model = (cpu_model_t)param_read(params, PARAM_CPU_MODEL);
    cpu.memory_bandwidth = params->values[PARAM_CPU_MEMORY_BANDWIDTH];
    cpu.cores = job_rank_array(sizeof(core_t));
    for (int rank = 0; rank < job_size(); rank++) {
        cpu.cores[rank].speed = job_rank(rank)->host->speed;
        cpu.cores[rank].footprint = INFINITY;
    }
    disturb(params);
}

double cpu_flops_per_byte(void)
{
    return cpu.cores[rank_self()].speed / cpu.memory_bandwidth;
}

static void add_times(core_t *core, const work_t *work, double factor)
{
    param_mark(PARAM_CPU_SPEED);
    param_mark(PARAM_SLOW_CPU);
    core->times[COMPUTE_CORE] += work->core_time * factor;
    core->times[COMPUTE_CACHE] += work->cache_time * factor;
    core->times[COMPUTE_MEMORY] += work->memory_time * factor;
}

double compute_account(const work_t *work)
{
    if (cpu.model == CPU_NONE) {
        return 0;
    }
    core_t *core = &cpu.cores[rank_self()];
    double seconds = work_time(work) / core->pace;
    if (seconds > 0) {
        add_times(core, work, 1 / core->pace);
    }
    return seconds;
}

G_GNUC_NO_INLINE static void spend_on_node(const work_t *pieces, size_t count)
{
    core_t *core = &cpu.cores[rank_self()];
    batch_t batch = {.pieces = pieces, .count = count, .pace = core->pace, .needs_core = true};
    for (size_t i = 0; i < count; i++) {
        work_add(&batch.sum, &pieces[i], 1);
    }
    if (compute_account(&batch.sum) == 0 && batch.sum.memory_bytes == 0) {
        return;
    }
    double start = thread_self->clock;
    preemption_begin();
    delays_t delays = node_work(&batch);
    preemption_end();
    core->times[COMPUTE_MEMORY] += delays.narrow;
    core->times[COMPUTE_TRAFFIC] += delays.traffic;
    core->times[COMPUTE_TURNS] += delays.core;
    if (trace_is_on) {
        trace_span(rank_self(), ACTIVITY_COMPUTE, start, thread_self->clock);
    }
}

/* A program that only passes messages comes here with one small piece for each call. */
void compute_spend(const work_t *pieces, size_t count)
{
    core_t *core = &cpu.cores[rank_self()];
    if (cpu.model == CPU_NONE) {
        return;
    }
    if (count != 1 || !node_ignores(pieces) || core->pace != 1 || trace_is_on) {
        spend_on_node(pieces, count);
    } else if (work_time(pieces) > 0) {
        add_times(core, pieces, 1);
        preemption_compute(work_time(pieces));
    }
}

static inline work_t declared_work(double flops, double bytes)
{
    const core_t *core = &cpu.cores[rank_self()];
    work_t work = {.core_time = flops / core->speed};
    if (bytes > 0 && core->footprint < INFINITY) {
        return caches_pass(rank_self(), work.core_time, bytes, core->footprint);
    }
    if (bytes > 0) {
        param_mark(PARAM_CPU_MEMORY_BANDWIDTH);
        work.memory_time = MAX(0, bytes / cpu.memory_bandwidth - work.core_time);
        work.memory_bytes = bytes;
    }
    return work;
}

void cpu_set_footprint(double bytes)
{
    cpu.cores[rank_self()].footprint = bytes;
}

double cpu_account(double flops, double bytes)
{
    work_t work = declared_work(flops, bytes);
    return compute_account(&work);
}

void cpu_charge(double flops, double bytes)
{
    if (flops > 0 || bytes > 0) {
        work_t work = declared_work(flops, bytes);
        compute_spend(&work, 1);
    }
}

/* Like a library's copy, it takes only its waits from the caches and the memory. */
void cpu_charge_reduction(double count, double bytes)
{
    work_t work = {.core_time = count / cpu.cores[rank_self()].speed};
    if (bytes >= CACHES_LEAST_BYTES) {
        work = caches_pass(rank_self(), work.core_time, 3 * bytes, 2 * bytes);
        work.cache_time = work.memory_time = 0;
    }
    compute_spend(&work, 1);
}

const double *cpu_compute_parts(int rank)
{
    return cpu.cores[rank].times;
}

double cpu_compute_time(int rank)
{
    double total = 0;
    for (int part = 0; part < COMPUTE_PARTS; part++) {
        total += cpu.cores[rank].times[part];
    }
    return total;
}

double cpu_mean_compute_time(void)
{
    double total = 0;
    for (int rank = 0; rank < job_size(); rank++) {
        total += cpu_compute_time(rank);
    }
    return total / job_size();
}
