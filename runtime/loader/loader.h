/* Gives each rank its own copy of the program and of the libraries that it uses, and so its own
 * globals, C++ statics and Fortran units. */
#ifndef ORRERY_LOADER_LOADER_H
#define ORRERY_LOADER_LOADER_H

#include "models/libraries/shmem/shmem_layer.h"

/* Copies pass through `scratch_folder`, which must be on the library path. Without one, all ranks
 * share the program, which must then have no mutable globals. */
void loader_prepare(const char *program, const char *scratch_folder);

/* Whether the program, or a library of which each rank has a copy, calls that function. */
bool loader_imports(const char *symbol);

/* Loads the program for the running rank, and runs it to its end. */
__attribute__((noreturn)) void loader_run(char **argv);

/* Whether the address is in some rank's own copy. */
bool loader_is_private(const void *address);

/* The memory of every copy that has been loaded. */
void loader_list_segments(segment_sink_t add);

#endif
