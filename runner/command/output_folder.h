#ifndef ORRERY_COMMAND_OUTPUT_FOLDER_H
#define ORRERY_COMMAND_OUTPUT_FOLDER_H

#include "support/error.h"

/* Takes a folder for this command, until it exits. The folder must be new, empty or Orrery's, and
 * not in use. */
bool output_folder_claim(const char *folder, GError **error);

/* The same for a shard, which lets in the other shards of that sweep. Shard 0 is the command that
 * follows them, and has claimed the folder before. */
bool output_folder_share(const char *folder, const char *sweep, guint shard, guint shards,
                         GError **error);

/* Removes what an earlier command wrote there, and nothing else. */
bool output_folder_clear(const char *folder, GError **error);

/* The same, but for the runs. */
bool output_folder_clear_reports(const char *folder, GError **error);

#endif
