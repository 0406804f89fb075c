/* A core's rates and latencies, in cycles of a chain of additions. */
#include "runtime/x86_64/probes.h"
#include "tools/orrery/calibrate/here.h"

#include <math.h>

enum {
    QUICK_COUNT = 40000 * PROBE_STEP, /* of operations that take about a cycle */
    SLOW_COUNT = 4000 * PROBE_STEP,
    BRANCHES = 1 << 20,
    NARROWEST_VECTOR = 16,
    BRANCH_WAIT = 6 /* cycles to load and compare the byte, which the core model adds itself */
};

/* Each gives a parameter as operations in a cycle, or as the cycles of one. */
static struct {
    probe_t *probe;
    long count;
    param_id_t id;
    bool is_rate;
    double other_cycles; /* of what else the probe does */
    const benchmark_t *benchmark;
} simple[] = {{probe_mixture, QUICK_COUNT, PARAM_CORE_WIDTH, true, 0, NULL},
              {probe_adds, QUICK_COUNT, PARAM_CORE_INTEGER_UNITS, true, 0, NULL},
              {probe_vector_mixture, QUICK_COUNT, PARAM_CORE_VECTOR_UNITS, true, 0, NULL},
              {probe_calls, SLOW_COUNT, PARAM_CORE_CALL, false, 0, NULL},
              {probe_loads, QUICK_COUNT, PARAM_CORE_LOADS, true, 0, NULL},
              {probe_stores, QUICK_COUNT, PARAM_CORE_STORES, true, 0, NULL},
              {probe_float_add_chain, SLOW_COUNT, PARAM_CORE_ADD_LATENCY, false, 0, NULL},
              {probe_float_multiply_chain, SLOW_COUNT, PARAM_CORE_MULTIPLY_LATENCY, false, 0, NULL},
              {probe_integer_divide_chain, SLOW_COUNT, PARAM_CORE_INTEGER_DIVIDE, false, 1, NULL},
              {probe_forwarding_chain, SLOW_COUNT, PARAM_CORE_FORWARDING, false, 1, NULL}};

static const benchmark_t *cycle, *multiplies[PROBE_WIDTHS], *divides[PROBE_WIDTHS], *both,
    *branches[2];

static void run_probe(benchmark_t *benchmark)
{
    benchmark->probe(benchmark->count);
}

static void run_branches(benchmark_t *benchmark)
{
    probe_branches(benchmark->memory, benchmark->count);
}

static const benchmark_t *add_probe(GPtrArray *list, probe_t *probe, long count)
{
    return probe != NULL ? stopwatch_add(list, (benchmark_t){run_probe, count, .probe = probe})
                         : NULL;
}

void here_plan_core(GPtrArray *list)
{
    cycle = add_probe(list, probe_add_chain, QUICK_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(simple); i++) {
        simple[i].benchmark = add_probe(list, simple[i].probe, simple[i].count);
    }
    for (int width = 0; width < PROBE_WIDTHS; width++) {
        multiplies[width] = add_probe(list, probe_multiplies(width), QUICK_COUNT);
        divides[width] = add_probe(list, probe_divides(width), SLOW_COUNT);
    }
    both = multiplies[1] != NULL ? add_probe(list, probe_multiplies_and_adds, QUICK_COUNT) : NULL;
    for (int is_random = 0; is_random < 2; is_random++) {
        static unsigned char patterns[2][BRANCHES];
        unsigned char *bytes = patterns[is_random];
        for (int i = 0; i < BRANCHES; i++) {
            bytes[i] = (unsigned char)(is_random ? g_random_boolean() : i % 2);
        }
        branches[is_random] =
            stopwatch_add(list, (benchmark_t){run_branches, BRANCHES, .memory = bytes});
    }
}

/* The last width that is not much slower than the one before. */
static int full_width(const benchmark_t *const *by_width)
{
    int width = 0;
    while (width + 1 < PROBE_WIDTHS && by_width[width + 1] != NULL &&
           by_width[width + 1]->seconds < 1.5 * by_width[width]->seconds) {
        width++;
    }
    return width;
}

void here_conclude_core(params_t *here)
{
    double *values = here->values;
    double clock = values[PARAM_CORE_CLOCK] = 1 / cycle->least_seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(simple); i++) {
        double cycles = simple[i].benchmark->seconds * clock - simple[i].other_cycles;
        values[simple[i].id] = simple[i].is_rate ? 1 / cycles : cycles;
    }
    int width = full_width(multiplies);
    values[PARAM_CORE_VECTOR] = NARROWEST_VECTOR << width;
    values[PARAM_CORE_MULTIPLIERS] = cycle->least_seconds / multiplies[width]->seconds;
    double adders = both != NULL ? cycle->least_seconds / both->seconds -
                                       cycle->least_seconds / multiplies[0]->seconds
                                 : 1;
    values[PARAM_CORE_ADDERS] = adders > 0.5 ? adders : 0;
    values[PARAM_CORE_FMA] = probe_has_fma();
    width = full_width(divides);
    values[PARAM_CORE_DIVIDER] = NARROWEST_VECTOR << width;
    values[PARAM_CORE_DIVIDE] = divides[width]->seconds * clock;

    /* Half of the random branches are mispredicted. */
    values[PARAM_CORE_BRANCH_PENALTY] =
        2 * (branches[1]->seconds - branches[0]->seconds) * clock - BRANCH_WAIT;
    values[PARAM_CPU_SPEED] = 2 * clock;
}
