/* An array of counts or displacements from the program. Its entries are ints in a plain call, and
 * as wide as an MPI_Count in a large-count one. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

typedef struct numbers {
    const void *values;
    bool are_wide;
} numbers_t;

#define NUMBERS(array) ((numbers_t){(array), sizeof *(array) == sizeof(MPI_Count)})
#define NO_NUMBERS ((numbers_t){NULL, false})

static inline MPI_Count number_at(numbers_t numbers, MPI_Count position)
{
    return numbers.are_wide ? ((const MPI_Count *)numbers.values)[position]
                            : ((const int *)numbers.values)[position];
}
