#include "tools/orrery/calibrate/stopwatch.h"

#include "support/arena.h"
#include "support/list.h"

#include <gsl/gsl_statistics_double.h>

#define MOST_MICROSECONDS 30000000

benchmark_t *stopwatch_add(GPtrArray *list, benchmark_t benchmark)
{
    benchmark_t *own = ARENA_NEW(benchmark_t);
    *own = benchmark;
    list_add(list, own);
    return own;
}

/* The first run fills the caches. */
void stopwatch_run(const GPtrArray *list)
{
    gint64 deadline = g_get_monotonic_time() + MOST_MICROSECONDS;
    size_t round = 0;
    for (; round < STOPWATCH_MOST_ROUNDS && g_get_monotonic_time() < deadline; round++) {
        LIST_FOR_EACH (benchmark_t, benchmark, list) {
            benchmark->run(benchmark);
            gint64 start = g_get_monotonic_time();
            benchmark->run(benchmark);
            benchmark->rounds[round] = 1e-6 * (double)(g_get_monotonic_time() - start);
        }
    }
    LIST_FOR_EACH (benchmark_t, benchmark, list) {
        double least = gsl_stats_min(benchmark->rounds, 1, round);
        benchmark->least_seconds = MAX(least, 1e-6) / (double)benchmark->count;
        double seconds = gsl_stats_select(benchmark->rounds, 1, round, round / 2);
        benchmark->seconds = MAX(seconds, 1e-6) / (double)benchmark->count;
    }
}
