/* Makes liborrery the only MPI that a user's code can reach. */
#pragma once

#include "runtime/loader/loader.h"

/* From now on MPICH's libraries seem to be loaded, and SimGrid seems to have no MPI. Files pass
 * through `folder`. */
void stand_in_init(const char *folder);

/* Large libraries import calls that they never make. So each MPI function that the modules import
 * and Orrery lacks gets a stub, which ends the run. Call it before linking. */
void stand_in_add_stubs(const loader_t *loader, const char *folder);

/* For a library that is opened with lazy binding, and whose linking has failed so. Returns whether
 * that was for a function that it only calls, which now has such a stub. */
bool stand_in_add_lazy_stub(loader_t *loader, const char *failure, const char *folder);

/* Some libraries link UCX themselves. */
bool stand_in_has_ucx(const loader_t *loader);
