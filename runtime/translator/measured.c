/* The thread's CPU time takes longer to read, and the wall clock goes on while the host runs
 * something else. Either can only be too long, so the shorter of the two counts. */
#include "runtime/translator/measured.h"

#include "runtime/translator/translator.h"

#include <math.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    OVERHEAD_TRIALS = 100
};

static struct {
    double cpu, wall, translating;
} start;

static double read_clock(clockid_t clock)
{
    struct timespec now;
    syscall(SYS_clock_gettime, clock, &now); /* the C library would read a counter that may trap */
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double measured_cpu_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static double overhead(void)
{
    static double least = INFINITY;
    for (int trials = isinf(least) ? OVERHEAD_TRIALS : 0; trials > 0; trials--) {
        double before = read_clock(CLOCK_MONOTONIC);
        least = fmin(least, read_clock(CLOCK_MONOTONIC) - before);
    }
    return least;
}

void measured_start(void)
{
    start.translating = translator_seconds();
    start.cpu = measured_cpu_time();
    start.wall = read_clock(CLOCK_MONOTONIC);
}

double measured_stop(void)
{
    double wall = read_clock(CLOCK_MONOTONIC) - start.wall;
    double seconds = fmin(wall, measured_cpu_time() - start.cpu);
    return fmax(0, seconds - overhead() - (translator_seconds() - start.translating));
}
