/* Explains a run by running it again with one thing changed at a time. Findings go into its
 * result's account. */
#pragma once

#include "tools/orrery/plan/plan.h"
#include "tools/orrery/run/repeats.h"

/* Before the runs: refuses to explain too many. */
bool explain_check(const plan_t *plan, GError **error);

/* After them: for each that is to be explained, and has succeeded. */
void explain_runs(const plan_t *plan, repeats_t *repeats);

/* The parts, each of which fills in its fields. */
void explain_sensitivity(const run_t *run, repeats_t *repeats, account_t *account,
                         GPtrArray *notes);
void explain_idle_settings(const run_t *run, repeats_t *repeats, account_t *account);
void explain_tolerance(const run_t *run, repeats_t *repeats, account_t *account);
void explain_message(const run_t *run, repeats_t *repeats, account_t *account);

/* A copy that needs nothing from the program's output. */
run_t *explain_copy(const run_t *run);
