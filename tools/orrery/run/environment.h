/* The environment variables that a run starts with. */
#pragma once

#include "runtime/launch/contract.h"

/* This process's own, with what the run needs. The caller frees them with g_strfreev(). */
char **environment_for(const launch_t *launch);
