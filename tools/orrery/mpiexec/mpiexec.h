/* Under the names mpiexec, mpirun and oshrun, for job scripts and build systems, orrery is 'orrery
 * exec' with the options of other launchers and no summary. */
#pragma once

#include "support/error.h"

/* Its help, laid out as a command's. */
extern const char mpiexec_details[];

/* Returns the exit status, having set the error if there is one to print. */
int mpiexec_run(char **argv, GError **error);
