/* All that is known of a run that has ended, as orrery-result.json in its folder has it. That file
 * is written last and in one step, so a folder without it holds nothing worth keeping. */
#ifndef ORRERY_JOB_RECORD_H
#define ORRERY_JOB_RECORD_H

#include "runner/job/run.h"

json_t *record_pack(const run_t *run);
bool record_save(const run_t *run, const char *run_folder, GError **error);

/* A record is a run with only its result, its fingerprint and what was known at its end. */
const run_t *record_unpack(json_t *value);

/* NULL if the folder has none. */
const run_t *record_load(const char *run_folder);

/* Whether it is of a run with these inputs. It may be NULL. */
bool record_matches(const run_t *record, const run_t *run);

/* Leaves the run as though it had just ended in that way. */
void record_apply(const run_t *record, run_t *run);

#endif
