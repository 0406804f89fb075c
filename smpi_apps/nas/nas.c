#include "nas.h"

#include <stdlib.h>

typedef struct allocation {
    void *memory;
    struct allocation *next;
} allocation_t;

nas_t nas_start(int *argc, char ***argv)
{
    static const char *const classes[CLASSES] = {"s", "w", "a", "b"};
    nas_t nas = {.app = app_start(argc, argv)};
    nas.is_real = app_chose(&nas.app, "mode", "real");
    while (nas.class < CLASS_B && !app_chose(&nas.app, "class", classes[nas.class])) {
        nas.class += 1;
    }
    return nas;
}

void nas_start_timer(nas_t *nas)
{
    MPI_Barrier(MPI_COMM_WORLD);
    nas->started = MPI_Wtime();
}

void nas_stop_timer(nas_t *nas)
{
    nas->elapsed = MPI_Wtime() - nas->started;
}

void nas_finish(nas_t *nas, double operations)
{
    orrery_metric("elapsed", nas->elapsed, "s", ORRERY_MAX);
    app_report_rate("rate", operations, nas->elapsed, "1/s");
    orrery_metric("skeleton", !nas->is_real, "", ORRERY_MAX);
    if (nas->is_real) {
        orrery_metric("verified", 1, "", ORRERY_MIN);
    }
    while (nas->allocations != NULL) {
        allocation_t *allocation = nas->allocations;
        nas->allocations = allocation->next;
        free(allocation->memory);
        free(allocation);
    }
    MPI_Finalize();
}

void *nas_allocate(nas_t *nas, size_t count, size_t size)
{
    allocation_t *allocation = app_allocate(&nas->app, 1, sizeof *allocation);
    *allocation = (allocation_t){app_allocate(&nas->app, count, size), nas->allocations};
    nas->allocations = allocation;
    return allocation->memory;
}

void nas_add_footprint(nas_t *nas, size_t bytes)
{
    nas->footprint += bytes;
    orrery_footprint(nas->footprint);
}

void *nas_array(nas_t *nas, size_t count, size_t size)
{
    nas_add_footprint(nas, count * size);
    return nas->is_real ? nas_allocate(nas, count, size) : orrery_blank(count * size);
}

bool nas_work(const nas_t *nas, size_t items, double flops_each, double bytes_each)
{
    orrery_compute((double)items * flops_each, (double)items * bytes_each);
    return nas->is_real;
}

void nas_verify(const nas_t *nas, const char *what, double error, double tolerance)
{
    if (nas->is_real && !(error >= -tolerance && error <= tolerance)) {
        app_fail(&nas->app, "verification failed: the error in %s is %g, and may be at most %g",
                 what, error, tolerance);
    }
}

int log2_of(int number)
{
    int bits = 0;
    while (number >> (bits + 1) != 0) {
        bits++;
    }
    return bits;
}

uint64_t random_skip(uint64_t state, uint64_t draws)
{
    for (uint64_t power = RANDOM_MULTIPLIER; draws != 0; draws /= 2) {
        state = draws % 2 != 0 ? random_times(state, power) : state;
        power = random_times(power, power);
    }
    return state;
}
