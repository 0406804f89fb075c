/* What a user's code really read and wrote outside its run's folder, as a JSON object:
 *
 *   read         the digest of each file's contents, by path
 *   listed       that of each folder's names
 *   looked_at    that of the kind and size of what it only asked about, or did not find
 *                (each of these three also covers the owner and the permissions)
 *   wrote        paths, with no value
 *   variables    names, with no value
 *   environment  one digest of all those variables' values */
#pragma once

#include "runtime/launch/contract.h"
#include "tools/orrery/run/run.h"

/* In place of a digest: the file changed while the run had it, so what it read is not known. */
#define ACCESS_CHANGED "changed"

/* From the supervisor's list. If the run could not be watched, the object is empty. */
json_t *accesses_collect(const run_t *run, const launch_t *launch);

/* Whether a run would now read the same again. True for NULL. */
bool accesses_hold(json_t *accesses);

/* The path that a key stands for. */
const char *accesses_path(const char *key);
