/* The environment variables that a run starts with. */
#pragma once

#include "runtime/launch/contract.h"
#include "tools/orrery/run/run.h"

/* This process's own, with what the run needs. The caller frees them with g_strfreev(). */
char **environment_for(const run_t *run, const launch_t *launch);

/* Writes the file that it may name into the scratch folder. */
bool environment_prepare(const run_t *run, const launch_t *launch, GError **error);
