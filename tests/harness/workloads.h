/* Something to run on each stack, for the tests that hold for all of them. */
#pragma once

#include "tests/harness/commands.h"

/* Arguments of 'orrery exec' for six or more ranks, which end with the program's; at least one for
 * each stack but smpi. */
GPtrArray *workloads(void);

/* Runs one with those options too. Returns all that it printed, and every digit of its metrics. */
const char *workload_outcome(const char *workload, const char *options);
