/* What all of Fortran's entry points share. The build writes most of them, from functions.txt. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

/* The symbol needs no prototype: only Fortran uses it. */
#define FORTRAN_BINDING __attribute__((visibility("default")))

/* Converting the arguments is part of the call, and not of the program's own work. The C
 * function takes the lock. */
#define FORTRAN_ENTER(name)                                                                        \
    __attribute__((cleanup(call_leave), unused)) const call_frame_t frame =                        \
        call_enter(name, NEEDS_NOTHING)

/* In mpi_f08, the program may leave ierror out. */
static inline void fortran_return(int *ierror, int code)
{
    if (ierror != NULL) {
        *ierror = code;
    }
}

static inline void fortran_count_from_one(int *indices, int count)
{
    for (int i = 0; i < count; i++) {
        indices[i] += indices[i] != MPI_UNDEFINED;
    }
}

/* MPI-1's addresses, for the caller to free. */
static inline MPI_Aint *fortran_widen(const int *narrow, int count)
{
    MPI_Aint *wide = g_new(MPI_Aint, (size_t)MAX(count, 1));
    for (int i = 0; i < count; i++) {
        wide[i] = narrow[i];
    }
    return wide;
}
