#pragma once

#include "support/error.h"

/* Takes a folder for this command, until it exits. The folder must be new, empty or Orrery's, and
 * not in use. */
bool output_folder_claim(const char *folder, GError **error);

/* The same for a shard, which lets in the other shards of that sweep. Shard 0 is the command that
 * follows them, and has claimed the folder before. */
bool output_folder_share(const char *folder, const char *sweep, guint shard, guint shards,
                         GError **error);

/* Archives a manifest whose runs have no folders, since nothing else has their results. */
bool output_folder_spare_manifest(const char *folder, GError **error);

typedef enum folder_kind {
    FOLDER_OF_REPORTS, /* a comparison or a calibration, which has no runs of its own */
    FOLDER_OF_ONE_RUN,
    FOLDER_OF_SWEEP
} folder_kind_t;

/* The same as the first, for a command that would replace all the results there. It is refused if
 * they are of another kind. `option` is the one that names the folder. */
bool output_folder_claim_as(const char *folder, folder_kind_t kind, const char *option,
                            GError **error);

/* Whether the path is the folder, or is in the way of what Orrery writes there. */
bool output_folder_needs(const char *folder, const char *path);

/* Removes the reports that an earlier command wrote there. */
bool output_folder_clear_reports(const char *folder, GError **error);
