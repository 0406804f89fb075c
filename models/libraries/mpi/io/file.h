/* MPI-IO to the host's own files. Reading and writing take no emulated time; a collective call
 * costs one barrier. */
#pragma once

#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/datatype/buffer.h"

typedef struct file {
    comm_t *comm; /* its own */
    MPI_Errhandler errors;
    char *path; /* absolute */
    int mode;
    int descriptor;
    bool is_atomic;

    MPI_Offset origin;
    datatype_t *etype, *filetype;
    MPI_Offset position; /* in etypes */
} file_t;

/* By the handle as an integer, which MPI_File_c2f() gives. */
file_t *file_find(int handle);
#define USE_FILE(name, fh) USE_HANDLE(file_t, name, file_find, HANDLE_FILE, MPI_File_c2f(fh))

/* Reports an errno value, and returns its class. */
int file_raise(int number, const char *path);

/* How many etypes of the view lie before the end of the file. */
int file_end_position(const file_t *file, MPI_Offset *position);
