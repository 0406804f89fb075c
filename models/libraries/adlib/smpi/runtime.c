/* Adlib on SimGrid's MPI, which models no software costs. Only the built-in programs use it, and
 * they start MPI first. */
#include "models/libraries/adlib/runtime.h"

#include <mpi.h>
#include <orrery.h>

#include <stdio.h>
#include <stdlib.h>

static int world_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

struct adlib_state **runtime_state(void)
{
    static struct adlib_state **states; /* all ranks run one copy of a built-in program */
    if (states == NULL) {
        int ranks = 0;
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        states = g_new0(struct adlib_state *, (size_t)ranks);
    }
    return &states[world_rank()];
}

void runtime_enter(const char *call)
{
    (void)call;
}

void runtime_leave(void)
{
}

void runtime_fail(const char *message)
{
    fprintf(stderr, "rank %d: %s\n", world_rank(), message);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

double runtime_clock(void)
{
    return MPI_Wtime();
}

void *runtime_allocate(size_t count, size_t size)
{
    return calloc(count, size);
}

void runtime_free(void *memory)
{
    free(memory);
}

void runtime_print(const char *text)
{
    fputs(text, stdout);
}

void runtime_charge(cost_t cost, long count)
{
    (void)cost, (void)count;
}

void runtime_charge_packing(long elements, size_t bytes)
{
    (void)elements, (void)bytes;
}

void runtime_charge_arithmetic(long elements, size_t bytes)
{
    orrery_compute((double)elements, (double)bytes);
}

bool runtime_sends_in_place(void)
{
    return true;
}
