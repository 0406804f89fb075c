/* Running the built programs as a user would. */
#pragma once

#include "tests/harness/harness.h"

typedef struct ran {
    int status;
    const char *out, *err;
} ran_t;

/* A shell command, with build/bin on its path, $PROGRAMS the test programs and $SOURCE the tree. */
ran_t shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Runs 'orrery exec' with these arguments, which must succeed; the results are then in out/. */
void exec_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes s.yaml, and runs all of it into out/, whatever has finished there. */
ran_t run_scenario(const char *yaml, const char *options);

/* From out/results.csv: the value of that metric in the first row that has this text; NaN if none.
 */
double value_where(const char *row_text, const char *metric);
double value_of(const char *metric);

/* From out/explain.csv: the sum of the first run's values in the rows that start so. */
double explained(const char *start);

/* What the runs in out/ wrote to stderr, without AddressSanitizer's warning about switched stacks.
 */
const char *complaints_of_runs(void);

/* Builds mine.so from examples/pull.c, as changed by this sed script. */
void build_device(const char *edit);

/* Writes p.xml: one cluster of 1 Gflop/s hosts, with 1 GB/s and 1 us links and these attributes. */
void write_cluster(int hosts, const char *attributes);
