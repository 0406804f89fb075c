/* The libraries that a program opens as it runs. Each rank gets a copy of one that calls MPI, or
 * that uses what the rank has a copy of. Ranks share the others. */
#pragma once

#include "runtime/loader/loader.h"

/* For dlopen() in the running rank, while Orrery has control. The rank's copy is ready on return.
 * NULL if the library is not one to copy, or if dlopen() is bound to fail. */
const module_t *opened_find(const module_t *caller, const char *name, int flags);
