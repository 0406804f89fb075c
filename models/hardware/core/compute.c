#include "models/hardware/core/compute.h"

#include "models/engine/noise.h"
#include "models/engine/trace.h"
#include "models/hardware/core/preemption.h"

typedef struct core {
    double speed;
    double pace; /* 1, or slow.cpu */
    double compute_time;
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
    }
    disturb(params);
}

double cpu_flops_per_byte(void)
{
    return cpu.cores[rank_self()].speed / cpu.memory_bandwidth;
}

double cpu_account(double flops, double bytes)
{
    if (cpu.model == CPU_NONE || (flops <= 0 && bytes <= 0)) {
        return 0;
    }
    core_t *core = &cpu.cores[rank_self()];
    double seconds = MAX(flops / core->speed, bytes / cpu.memory_bandwidth) / core->pace;
    param_mark(PARAM_CPU_SPEED);
    param_mark(PARAM_SLOW_CPU);
    if (bytes > 0) {
        param_mark(PARAM_CPU_MEMORY_BANDWIDTH);
    }
    core->compute_time += seconds;
    return seconds;
}

void cpu_charge(double flops, double bytes)
{
    double seconds = cpu_account(flops, bytes);
    if (seconds > 0) {
        double start = thread_self->clock;
        preemption_compute(seconds);
        if (trace_is_on) {
            trace_span(rank_self(), ACTIVITY_COMPUTE, start, thread_self->clock);
        }
    }
}

void compute_spend(const work_t *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cpu_charge(work_time(&pieces[i]) * cpu.cores[rank_self()].speed, 0);
    }
}

double cpu_compute_time(int rank)
{
    return cpu.cores[rank].compute_time;
}

double cpu_mean_compute_time(void)
{
    double total = 0;
    for (int rank = 0; rank < job_size(); rank++) {
        total += cpu.cores[rank].compute_time;
    }
    return total / job_size();
}
