/* A library that makes MPI calls for its program. */
#include "part.h"

#include <mpi.h>

int MPIX_Query_lacking(void);

int part_numbers[2] = {5, 6};
int *part_pointer = &part_numbers[1];
_Thread_local int part_per_thread = 9;

int part_start(void)
{
    int is_started = 0;
    int rank = -1;
    MPI_Initialized(&is_started);
    if (!is_started) {
        MPI_Init(NULL, NULL);
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

void part_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

void part_finish(void)
{
    MPI_Finalize();
}

int part_swap(int number)
{
    static int kept;
    int before = kept;
    kept = number;
    return before;
}

int part_sum(void)
{
    return part_numbers[0] + *part_pointer + part_per_thread;
}

void part_call_what_is_lacking(void)
{
    MPIX_Query_lacking();
}
