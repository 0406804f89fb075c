#include "runtime/launch/account.h"

#include "models/engine/trace.h"
#include "models/hardware/core/cpu.h"
#include "models/hardware/node/node.h"
#include "runtime/launch/launcher.h"

#include <errno.h>

/* Of the run's time: less is rounding. */
#define LEAST_SHARE 1e-9

_Static_assert(PART_CORE + (int)COMPUTE_PARTS == PART_COUNT, "the record has each part of compute");

static int node_number(int rank)
{
    return node_of_rank(rank)->number;
}

static double end_of_rank(int rank)
{
    return rank_thread(rank)->clock;
}

void account_start(void)
{
    if (launch->has_detail) {
        traffic_start(&launch_detail(launch)->traffic);
    }
    if (launch->trace_path[0] != '\0' &&
        !trace_open(launch->trace_path, &launch_detail(launch)->trace, node_number)) {
        engine_fail(1, "cannot write '%s': %s", launch->trace_path, g_strerror(errno));
    }
}

/* A rank that has ended waits for the last. One that is ahead of a sudden end is cut back to it. */
static void split_time(int rank, double run_time, double *parts)
{
    const thread_t *thread = rank_thread(rank);
    const waits_t *waits = &thread->waits;
    double active = MAX(0, thread->clock - waits->total - thread->paused);
    double kept = thread->clock > run_time ? run_time / thread->clock : 1;
    parts[PART_COMPUTE] = MIN(active, cpu_compute_time(rank));
    parts[PART_OVERHEAD] = active - parts[PART_COMPUTE];
    parts[PART_LATE] =
        waits->total - waits->transfer - waits->contention + MAX(0, run_time - thread->clock);
    parts[PART_TRANSFER] = waits->transfer;
    parts[PART_CONTENTION] = waits->contention;
    parts[PART_PAUSED] = thread->paused;
    for (int part = 0; part < COMPUTE_PARTS; part++) {
        double own = cpu_compute_parts(rank)[part];
        parts[PART_CORE + part] = own > 0 ? own / cpu_compute_time(rank) * parts[PART_COMPUTE] : 0;
    }
    for (int part = 0; part < PART_COUNT; part++) {
        parts[part] = parts[part] > LEAST_SHARE * run_time ? kept * parts[part] : 0;
    }
}

void account_finish(double run_time)
{
    for (int rank = 0; rank < launch->ranks; rank++) {
        double own[PART_COUNT];
        double *parts = launch->has_detail ? launch_detail(launch)->parts[rank] : own;
        split_time(rank, run_time, parts);
        for (int part = 0; part < PART_COUNT; part++) {
            launch->parts[part] += parts[part] / launch->ranks;
        }
    }
    for (resource_kind_t kind = 0; kind < RESOURCE_KINDS; kind++) {
        g_autoptr(GString) name = g_string_new("");
        launch->busiest[kind].time = resources_find_busiest(kind, name);
        g_strlcpy(launch->busiest[kind].name, name->str, sizeof launch->busiest[kind].name);
    }
    launch->has_account = true;
    if (trace_is_on) {
        timeline_read(run_time, end_of_rank, &launch_detail(launch)->timeline);
        if (!trace_close()) {
            engine_fail(1, "cannot write all of '%s'; is the disk full?", launch->trace_path);
        }
    }
}
