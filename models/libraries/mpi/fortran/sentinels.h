/* MPI_IN_PLACE and its kin are variables in Fortran, which are known by their addresses. These
 * functions turn one into C's constant, and give any other address back. */
#pragma once

#include "models/libraries/mpi/fortran/binding.h"

void *fortran_buffer(void *address);
MPI_Status *fortran_status(void *address);
int *fortran_weights(void *address);
int *fortran_error_codes(void *address);

/* Whether it is MPI_ARGV_NULL or MPI_ARGVS_NULL. */
bool fortran_has_no_arguments(const void *address);

/* The other way, for mpi_f08. */
void *fortran_detached_buffer(void *address);
