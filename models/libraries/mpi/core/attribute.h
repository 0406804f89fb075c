/* Attributes and names of communicators, datatypes and windows. They are kept by handle, since all
 * ranks share the predefined datatypes. */
#pragma once

#include "models/libraries/mpi/core/handle.h"

/* Runs the copy callbacks for a duplicate. */
int attributes_copy(int from, int to);

/* Runs the delete callbacks, the newest first, and forgets the name and the hints. */
int attributes_delete_all(int handle);

/* A value is a pointer in C, an MPI_Aint in Fortran, and an int in MPI-1's Fortran calls. */
typedef enum language {
    LANGUAGE_C,
    LANGUAGE_FORTRAN,
    LANGUAGE_OLD_FORTRAN
} language_t;

/* One of the program's, of any signature. */
typedef void procedure_t(void);

typedef struct key_recipe {
    handle_kind_t kind;  /* of the objects that the key is for */
    language_t language; /* of the callbacks, which may be NULL */
    procedure_t *copy, *destroy;
    MPI_Aint extra;
} key_recipe_t;

/* The standard's calls, for any kind of object and any language. */
int attribute_create_key(key_recipe_t recipe, int *keyval);
int attribute_set(handle_kind_t kind, int handle, int keyval, MPI_Aint value, language_t language);
int attribute_get(handle_kind_t kind, int handle, int keyval, language_t language,
                  void *attribute_val, int *flag);
