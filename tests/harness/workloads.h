/* Something to run on each stack, for the tests that hold for all of them. */
#ifndef ORRERY_TESTS_WORKLOADS_H
#define ORRERY_TESTS_WORKLOADS_H

#include "tests/harness/commands.h"

/* Arguments of 'orrery exec' for six or more ranks, which end with the program's; at least one for
 * each stack but smpi. */
GPtrArray *workloads(void);

/* Runs one with those options too. Returns all that it printed, and every digit of its metrics. */
const char *workload_outcome(const char *workload, const char *options);

#endif
