/* What a program gets from the emulator besides OpenMP: orrery.h, clocks, and the C library's
 * calls that remember something. */
#include "cape_sim/runtime/calls.h"
#include "cape_sim/runtime/generators.h"
#include "cape_sim/runtime/heap.h"
#include "cape_sim/runtime/locks.h"
#include "models/hardware/core/include/orrery.h"
#include "runtime/libc/common/clocks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void orrery_footprint(size_t bytes)
{
    (void)bytes;
}

void orrery_compute(double flops, double bytes)
{
    if (!isfinite(flops + bytes) || flops < 0 || bytes < 0) {
        runtime_fail("orrery_compute needs finite amounts of zero or more, not %g and %g", flops,
                     bytes);
    }
    thread_work.has_declared_bytes |= bytes > 0;
    if (monitor_link != NULL && bytes * monitor_link->flops_per_byte > flops) {
        thread_work.bytes += bytes;
    } else {
        thread_work.flops += flops;
    }
}

/* Its content decides what a checkpoint holds, so it cannot be skipped. */
void *orrery_blank(size_t bytes)
{
    return calloc(1, bytes);
}

void orrery_metric(const char *name, double value, const char *unit, orrery_combine_t combine)
{
    if (monitor_link != NULL) {
        char *text = (char *)monitor_link->data;
        monitor_link->data_bytes = (size_t)(stpcpy(stpcpy(text, name) + 1, unit) + 1 - text);
        monitor_call((call_t){.kind = CALL_METRIC, .value = value, .combine = (int)combine});
    }
}

unsigned orrery_seed(void)
{
    thread_work.has_used_seed = true;
    return monitor_link != NULL ? monitor_link->seed : 0;
}

/* On the shared heap. With a copy each, all threads would draw the same numbers. */
static generators_t *generators;
static char **tokens_left;

/* Before any region, so that all processes have the pointer. */
__attribute__((constructor)) static void create_state(void)
{
    generators = heap_allocate(sizeof *generators, 0, true);
    tokens_left = heap_allocate(sizeof *tokens_left, 0, true);
}

EXPORT char *strtok(char *s, const char *delim)
{
    return strtok_r(s, delim, tokens_left);
}

generators_t *generators_open(void)
{
    atomic_begin(generators);
    return generators;
}

void generators_close(void)
{
    atomic_finish();
}

bool clocks_are_emulated(void)
{
    return monitor_link != NULL;
}

double clocks_read(clockid_t clock_id)
{
    (void)clock_id;
    return monitor_call((call_t){.kind = CALL_CLOCK}).time;
}

void clocks_sleep(double seconds, bool is_absolute)
{
    seconds -= is_absolute ? clocks_read(CLOCK_MONOTONIC) : 0;
    monitor_call((call_t){.kind = CALL_SLEEP, .value = fmax(seconds, 0)});
}
