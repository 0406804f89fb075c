/* Thread-local variables and keys for clones. The C library has no module number for a clone, and
 * only 1,024 keys for all ranks, of which Fortran's runtime takes one for each. */
#ifndef ORRERY_LOADER_CLONE_THREADS_H
#define ORRERY_LOADER_CLONE_THREADS_H

#include <elf.h>
#include <stdint.h>

/* The address of the function that a clone calls in place of that one; 0 if there is none. */
uintptr_t clone_threads_replace(const char *symbol);

/* The module number of the variables that start out as `initial`, the same for each call. */
uintptr_t clone_threads_module(const char *initial, const Elf64_Phdr *segment);

#endif
