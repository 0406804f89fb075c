/* What the programs of a command line ask for together. */
#pragma once

#include "tools/orrery/mpiexec/command_line.h"

/* Gives the request its ranks and hosts, and moves what concerns the whole run out of the contexts.
 */
bool contexts_join(command_line_t *line, GError **error);
