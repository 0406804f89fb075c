/* All that is known of a run that has ended, as orrery-result.json in its folder has it. That file
 * is written last and in one step, so a folder without it holds no result. */
#pragma once

#include "tools/orrery/run/run.h"

json_t *record_pack(const run_t *run);
bool record_save(const run_t *run, const char *run_folder, GError **error);

/* A digest of the names and sizes in a run's folder, apart from Orrery's own files. It shows later
 * whether a user has added to what the run left. */
const char *record_list_folder(const char *run_folder);

/* A record is a run with only its result, its fingerprint and what was known at its end. */
run_t *record_unpack(json_t *value);

/* NULL if the folder has none. */
run_t *record_load(const char *run_folder);

/* Whether it is of a run with these inputs. It may be NULL. */
bool record_matches(const run_t *record, const run_t *run);

/* Leaves the run as though it had just ended in that way. */
void record_apply(const run_t *record, run_t *run);
