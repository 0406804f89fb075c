/* Fortran's strings, which are padded with blanks, as C's. The caller frees what these return. */
#pragma once

#include "models/libraries/mpi/fortran/binding.h"

char *fortran_text(const char *text, size_t length);

/* Declares room for any text that MPI gives. The mark stays there if the call gives none. */
#define FORTRAN_NO_TEXT '\x01'
#define FORTRAN_TEXT_ROOM(name)                                                                    \
    char name[MPI_MAX_LIBRARY_VERSION_STRING];                                                     \
    name[0] = FORTRAN_NO_TEXT

void fortran_text_out(char *to, size_t length, const char *text);

/* The size of buffer to tell C for that many characters. Zero asks only for the length. */
int fortran_room_for(int characters);

GStrv fortran_commands(const char *texts, size_t length, int count);

/* A blank string ends a list. These give NULL for MPI_ARGV_NULL and MPI_ARGVS_NULL. */
GStrv fortran_arguments(const char *texts, size_t length);
GPtrArray *fortran_argument_lists(const char *texts, size_t length, int count);
