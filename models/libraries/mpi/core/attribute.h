/* Attributes and names of communicators, datatypes and windows. They are kept by handle, since all
 * ranks share the predefined datatypes. */
#pragma once

#include "models/libraries/mpi/core/handle.h"

/* Runs the copy callbacks for a duplicate. */
int attributes_copy(int from, int to);

/* Runs the delete callbacks, the newest first, and forgets the name and the hints. */
int attributes_delete_all(int handle);

/* A key whose callbacks follow Fortran's convention. */
typedef void fortran_copy_t(int *object, int *keyval, void *extra, void *in, void *out, int *flag,
                            int *error);
typedef void fortran_delete_t(int *object, int *keyval, void *value, void *extra, int *error);
int keyval_create_for_fortran(fortran_copy_t *copy, fortran_delete_t *destroy, MPI_Aint extra);

/* A predefined key's value is a pointer to a number in C, and the number itself in Fortran. */
MPI_Aint attribute_for_fortran(int keyval, void *value);
