/* Orrery deletes or overwrites only what it wrote. Whatever else is in its way in a folder of
 * results moves to kept/DATE/, of which a command has one. */
#pragma once

#include "support/error.h"

/* `path` starts with `folder`. One that is not there needs no moving. */
bool archive_move(const char *folder, const char *path, GError **error);

/* Clears a path for one of the report's files. */
bool archive_if_foreign(const char *folder, const char *path, GError **error);

/* Notes the checksums of the files that have been written at those paths. */
bool archive_note_written(const char *folder, GError **error);

/* Removes the noted files, but for those that have been changed since. */
bool archive_remove_written(const char *folder, GError **error);
