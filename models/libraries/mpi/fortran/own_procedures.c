/* The procedures that C has no counterpart to, or none with the same arguments. */
#include "models/libraries/mpi/fortran/binding.h"
#include "models/libraries/mpi/fortran/descriptor.h"

FORTRAN_BINDING int mpi_handle_eq_(const int *left, const int *right)
{
    return *left == *right;
}

FORTRAN_BINDING int mpi_handle_neq_(const int *left, const int *right)
{
    return *left != *right;
}

FORTRAN_BINDING void mpi_pcontrol_(const int *level)
{
    MPI_Pcontrol(*level);
}

FORTRAN_BINDING void mpi_pcontrol_f08_(const int *level, int *ierror)
{
    fortran_return(ierror, MPI_Pcontrol(*level));
}

/* Its work is done by the compiler, which must assume that the buffer has changed. */
FORTRAN_BINDING void mpi_f_sync_reg_(void *buffer)
{
    (void)buffer;
}

FORTRAN_BINDING void mpi_f_sync_reg_f08ts_(descriptor_t *buffer, int *ierror)
{
    (void)buffer;
    fortran_return(ierror, MPI_SUCCESS);
}

FORTRAN_BINDING void mpi_sizeof_f08ts_(const descriptor_t *x, int *size, int *ierror)
{
    *size = (int)x->element_bytes;
    fortran_return(ierror, MPI_SUCCESS);
}

/* MPICH's mpi module has a procedure for each type, which gets no descriptor. */
#define DEFINE_SIZEOF(bytes)                                                                       \
    FORTRAN_BINDING void mpi_sizeof_##bytes##_(const void *x, int *size, int *ierror)              \
    {                                                                                              \
        (void)x;                                                                                   \
        *size = bytes;                                                                             \
        *ierror = MPI_SUCCESS;                                                                     \
    }

DEFINE_SIZEOF(1)
DEFINE_SIZEOF(2)
DEFINE_SIZEOF(4)
DEFINE_SIZEOF(8)
DEFINE_SIZEOF(16)
