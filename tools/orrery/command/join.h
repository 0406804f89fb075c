/* Making one sweep's results out of its shards, from one folder or several. */
#pragma once

#include "study/study.h"

/* `studies` are those of the folders in `sources`. Fills the folder with their runs and a manifest,
 * and returns the whole study, with a note on any runs that are missing. NULL on error. */
study_t *join_shards(const GPtrArray *sources, const GPtrArray *studies, const char *folder,
                     GError **error);
