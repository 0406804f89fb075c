/* What becomes of each path that a run uses: it is noted, and may be redirected to an overlay. */
#pragma once

#include "runtime/launch/contract.h"
#include "support/error.h"

void intercept_start(const launch_t *launch, const char *program);

/* A path_handler_t. */
char *intercept_path(const char *path, int use);

/* Writes the list that contract.h describes. False if that failed, or any copy that the run needed.
 */
bool intercept_finish(GError **error);
