/* The caches, the TLB and the memory. Latencies come from following pointers in an order that is
 * random only within a few MiB, which defeats the prefetchers and keeps the TLB out of it. */
#include "models/hardware/core/model/spec.h"
#include "runtime/x86_64/probes.h"
#include "support/arena.h"
#include "support/error.h"
#include "tools/orrery/calibrate/here.h"

#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define MIB ((size_t)1 << 20)

enum {
    FEWEST_STEPS = 100000,
    SIZES = 8,      /* tried for the shared cache, up to the size that the system reports */
    TLB_SIZES = 13, /* from 512 pages, doubling in every three */
    FEWEST_PAGES = 512,
    GAPS = 12,
    GAP_STEP = 64,
    FAULT_BYTES = 8 << 20
};

static struct {
    const benchmark_t *latencies[LEVEL_COUNT], *reads[LEVEL_COUNT], *update, *in_order, *mixed,
        *parallel, *walks, *faults, *all;
    const benchmark_t *sizes[SIZES], *pages[TLB_SIZES][2], *gaps[GAPS];
    cpu_set_t cpus;
    char *own_memories[CPU_SETSIZE];
    bool lacks_memory;
} tests;

/* It lasts as long as the command. */
static char *map(size_t bytes)
{
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    tests.lacks_memory |= memory == MAP_FAILED;
    return memory != MAP_FAILED ? memset(memory, 1, bytes) : NULL;
}

/* Links one line in each `spacing` bytes into a ring, and lists them in that order. */
static benchmark_t link_ring(size_t count, size_t spacing, size_t shuffled_count)
{
    char *memory = map(count * spacing);
    void ***lines = (void ***)(void *)map(count * sizeof *lines);
    if (tests.lacks_memory) {
        return (benchmark_t){0};
    }
    if (spacing >= SMALL_PAGE_BYTES) {
        madvise(memory, count * spacing, MADV_NOHUGEPAGE);
        madvise(memory, count * spacing, MADV_DONTNEED);
    }
    for (size_t i = 0; i < count; i++) {
        size_t other = i - (size_t)g_random_int_range(0, (int)(i % shuffled_count) + 1);
        size_t within = (size_t)g_random_int_range(0, (int)(spacing / LINE_BYTES)) * LINE_BYTES;
        lines[i] = lines[other];
        lines[other] = (void **)(void *)(memory + i * spacing + within);
    }
    for (size_t i = 0; i < count; i++) {
        *lines[i] = lines[(i + 1) % count];
    }
    return (benchmark_t){.memory = lines, .bytes = count, .chains = {lines[0]}};
}

static void run_chain(benchmark_t *benchmark)
{
    void **at = benchmark->chains[0];
    for (long i = 0; i < benchmark->count; i++) {
        at = *at;
    }
    benchmark->chains[0] = at;
}

static size_t any_line(const benchmark_t *benchmark)
{
    return (size_t)g_random_int_range(0, (int)benchmark->bytes);
}

/* The ring's lines in its order, but with no load waiting for another. */
static void run_loads(benchmark_t *benchmark)
{
    void *volatile **lines = benchmark->memory;
    size_t at = any_line(benchmark);
    for (long i = 0; i < benchmark->count; i++) {
        (void)*lines[at];
        at = at + 1 < benchmark->bytes ? at + 1 : 0;
    }
}

static void run_window(benchmark_t *benchmark)
{
    void ***lines = benchmark->memory;
    probe_window((void **[]){lines[any_line(benchmark)], lines[any_line(benchmark)]},
                 benchmark->gap, benchmark->count);
}

static void run_read(benchmark_t *benchmark)
{
    for (size_t done = 0; done < (size_t)benchmark->count; done += benchmark->bytes) {
        probe_read(benchmark->memory, benchmark->bytes);
    }
}

/* For each line from memory, several come from the shared cache. */
static void run_mixed(benchmark_t *benchmark)
{
    const benchmark_t *cached = tests.reads[LEVEL_L3];
    size_t step = cached->bytes / PROBE_STREAMS_BESIDE;
    for (size_t done = 0; done + step <= benchmark->bytes; done += step) {
        probe_read_beside((char *)benchmark->memory + done, cached->memory, step);
    }
}

static void run_in_order(benchmark_t *benchmark)
{
    probe_read_in_order(benchmark->memory, benchmark->bytes);
}

static void run_update(benchmark_t *benchmark)
{
    probe_update(benchmark->memory, benchmark->bytes);
}

static void run_faults(benchmark_t *benchmark)
{
    for (long done = 0; done < benchmark->count; done += FAULT_BYTES / SMALL_PAGE_BYTES) {
        char *memory =
            mmap(NULL, FAULT_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t at = 0; memory != MAP_FAILED && at < FAULT_BYTES; at += SMALL_PAGE_BYTES) {
            ((volatile char *)memory)[at] = 1;
        }
        munmap(memory, FAULT_BYTES);
    }
}

/* On that CPU, in memory that it was the first to touch. */
static void *update_on_cpu(void *number)
{
    int cpu = GPOINTER_TO_INT(number);
    cpu_set_t only = {0};
    CPU_SET((size_t)cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
    char **memory = &tests.own_memories[cpu];
    *memory = *memory != NULL ? *memory : map(tests.all->bytes);
    for (int pass = 0; pass < tests.all->gap && *memory != NULL; pass++) {
        probe_update(*memory, tests.all->bytes);
    }
    return NULL;
}

static void run_on_all_cpus(benchmark_t *benchmark)
{
    GThread *threads[CPU_SETSIZE];
    int count = 0;
    (void)benchmark;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET((size_t)cpu, &tests.cpus)) {
            threads[count++] = g_thread_new("update", update_on_cpu, GINT_TO_POINTER(cpu));
        }
    }
    while (count > 0) {
        g_thread_join(threads[--count]);
    }
}

static benchmark_t *add_ring(GPtrArray *list, benchmark_t ring, void (*run)(benchmark_t *),
                             size_t count)
{
    ring.run = run;
    ring.count = (long)MAX(count, FEWEST_STEPS);
    return stopwatch_add(list, ring);
}

/* A ring that a cache may hold is followed all the way round. Memory's skips lines, since a miss
 * may fetch its neighbours. */
static benchmark_t *add_chain(GPtrArray *list, size_t bytes, bool is_cached)
{
    size_t spacing = is_cached ? LINE_BYTES : 4 * LINE_BYTES;
    benchmark_t ring = link_ring(bytes / spacing, spacing, (is_cached ? 1 : 4) * MIB / spacing);
    return add_ring(list, ring, run_chain, is_cached ? ring.bytes : 0);
}

static double pages_at(double position)
{
    return round(FEWEST_PAGES * exp2(position / 3));
}

static void plan_levels(const double *values, GPtrArray *list)
{
    size_t second = (size_t)values[PARAM_CACHE_L2];
    size_t shared = (size_t)(values[PARAM_NODE_SHARED_CACHE] / values[PARAM_NODE_CACHES]);
    const size_t sizes[LEVEL_COUNT] = {(size_t)values[PARAM_CACHE_L1] / 2, second / 2, 4 * second,
                                       CLAMP(8 * shared, 256 * MIB, 1024 * MIB)};
    for (level_t level = 0; level < LEVEL_COUNT; level++) {
        size_t bytes = sizes[level];
        tests.latencies[level] = add_chain(list, bytes, level != LEVEL_MEMORY);
        long count = (long)(MAX(1, 256 * MIB / bytes) * bytes);
        tests.reads[level] = stopwatch_add(
            list, (benchmark_t){run_read, count, .memory = map(bytes), .bytes = bytes});
    }
    benchmark_t update = *tests.reads[LEVEL_MEMORY];
    update.run = run_update;
    tests.update = stopwatch_add(list, update);
    update.run = run_in_order;
    tests.in_order = stopwatch_add(list, update);
    update.run = run_mixed;
    tests.mixed = stopwatch_add(list, update);
    for (int i = 0; i < SIZES && shared > 0; i++) {
        size_t bytes = (size_t)((double)shared * pow(0.7, SIZES - 1 - i)) / SMALL_PAGE_BYTES *
                       SMALL_PAGE_BYTES;
        tests.sizes[i] = add_chain(list, MIN(bytes, 64 * MIB), true);
    }
}

bool here_plan_memory(const params_t *here, GPtrArray *list, GError **error)
{
    plan_levels(here->values, list);
    tests.parallel = add_ring(list, *tests.latencies[LEVEL_MEMORY], run_loads, 0);
    for (int i = 0; i < GAPS; i++) {
        benchmark_t *window = add_ring(list, *tests.latencies[LEVEL_MEMORY], run_window, 0);
        window->count /= 4;
        window->gap = GAP_STEP * i + GAP_STEP / 2;
        tests.gaps[i] = window;
    }
    for (int i = 0; i < 2 * TLB_SIZES; i++) {
        size_t count = (size_t)pages_at(i >> 1);
        benchmark_t ring = link_ring(count, i % 2 == 0 ? SMALL_PAGE_BYTES : LINE_BYTES, count);
        tests.pages[i / 2][i % 2] = add_ring(list, ring, run_chain, 0);
    }
    tests.walks = add_ring(list, *tests.pages[TLB_SIZES - 1][0], run_loads, 0);
    tests.faults =
        stopwatch_add(list, (benchmark_t){run_faults, .count = 4 * FAULT_BYTES / SMALL_PAGE_BYTES});
    sched_getaffinity(0, sizeof tests.cpus, &tests.cpus);
    size_t cpus = (size_t)CPU_COUNT(&tests.cpus);
    size_t bytes = MAX(32, (size_t)here->values[PARAM_NODE_SHARED_CACHE] * 8 / cpus / MIB) * MIB;
    int passes = (int)MAX(1, 256 * MIB / bytes);
    tests.all = stopwatch_add(list, (benchmark_t){run_on_all_cpus, (long)(cpus * bytes) * passes,
                                                  .bytes = bytes, .gap = passes});
    run_on_all_cpus(NULL);
    if (tests.lacks_memory) {
        return FAIL(error,
                    "--here: there is too little memory to measure it; it needs about 1 GiB, "
                    "and 32 MiB for each CPU");
    }
    return true;
}

/* Where a rising row of times first passes that one, as a position between two of them. */
static double crossing(const double *seconds, int count, double level)
{
    for (int i = 0; i < count; i++) {
        if (seconds[i] > level) {
            return i == 0 ? 0 : i - (seconds[i] - level) / (seconds[i] - seconds[i - 1]);
        }
    }
    return count - 1;
}

/* A virtual machine may have only a part of the cache that it is told of. */
static void conclude_shared_cache(double *values)
{
    double seconds[SIZES];
    for (int i = 0; i < SIZES; i++) {
        seconds[i] = tests.sizes[i]->least_seconds;
    }
    double halfway =
        (tests.latencies[LEVEL_L3]->least_seconds + tests.latencies[LEVEL_MEMORY]->seconds) / 2;
    values[PARAM_NODE_SHARED_CACHE] *= pow(0.7, SIZES - 1 - crossing(seconds, SIZES, halfway));
    values[PARAM_NODE_SHARED_CACHE] = round(values[PARAM_NODE_SHARED_CACHE] / 0x1p16) * 0x1p16;
}

/* From the same number of lines, each in a page of its own and side by side. */
static void conclude_tlb(double *values)
{
    double further[TLB_SIZES];
    for (int i = 0; i < TLB_SIZES; i++) {
        further[i] = tests.pages[i][0]->least_seconds - tests.pages[i][1]->least_seconds;
    }
    double walk = further[TLB_SIZES - 1];
    values[PARAM_CORE_TLB] =
        pages_at(crossing(further, TLB_SIZES, further[0] + (walk - further[0]) / 6));
    values[PARAM_CORE_TLB_MISS] = walk * values[PARAM_CORE_CLOCK] - values[PARAM_CACHE_L2_LATENCY];
    values[PARAM_CORE_WALKERS] = walk / tests.walks->least_seconds;
}

/* Two misses overlap as long as both are in the window. */
static void conclude_window(double *values)
{
    double seconds[GAPS];
    for (int i = 0; i < GAPS; i++) {
        seconds[i] = tests.gaps[i]->least_seconds -
                     tests.gaps[i]->gap / values[PARAM_CORE_WIDTH] / values[PARAM_CORE_CLOCK] / 2;
    }
    values[PARAM_CORE_WINDOW] = round(GAP_STEP * (crossing(seconds, GAPS, 1.4 * seconds[0]) + 0.5));
}

void here_conclude_memory(params_t *here)
{
    double *values = here->values;
    double clock = values[PARAM_CORE_CLOCK];
    values[PARAM_CACHE_L1_LATENCY] = tests.latencies[LEVEL_L1]->seconds * clock;
    values[PARAM_CACHE_L2_LATENCY] = tests.latencies[LEVEL_L2]->seconds * clock;
    values[PARAM_CACHE_L3_LATENCY] = tests.latencies[LEVEL_L3]->least_seconds * clock;
    values[PARAM_MEMORY_LATENCY] = tests.latencies[LEVEL_MEMORY]->seconds;
    values[PARAM_CACHE_L2_BANDWIDTH] = 1 / (tests.reads[LEVEL_L2]->seconds * clock);
    values[PARAM_CACHE_L3_BANDWIDTH] = 1 / (tests.reads[LEVEL_L3]->seconds * clock);
    values[PARAM_CPU_MEMORY_BANDWIDTH] = 1 / tests.reads[LEVEL_MEMORY]->seconds;
    values[PARAM_CACHE_WRITEBACK] = tests.update->seconds / tests.reads[LEVEL_MEMORY]->seconds - 1;
    /* An update moves each byte both ways. */
    values[PARAM_MEMORY_BANDWIDTH] =
        MAX(2 / MIN(tests.all->seconds, tests.update->seconds), values[PARAM_CPU_MEMORY_BANDWIDTH]);
    values[PARAM_CORE_STREAM_SHARE] = tests.reads[LEVEL_MEMORY]->seconds / tests.in_order->seconds;
    double added = tests.mixed->seconds - tests.reads[LEVEL_MEMORY]->seconds;
    values[PARAM_CACHE_OVERLAP] =
        1 - added / (PROBE_STREAMS_BESIDE * tests.reads[LEVEL_L3]->seconds);
    values[PARAM_CORE_MISSES] = round(values[PARAM_MEMORY_LATENCY] / tests.parallel->seconds);
    values[PARAM_MEMORY_FAULT_TIME] = tests.faults->seconds;
    if (tests.sizes[0] != NULL) {
        conclude_shared_cache(values);
    }
    conclude_tlb(values);
    conclude_window(values);
}
