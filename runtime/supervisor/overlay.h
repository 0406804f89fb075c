/* Copies of some of the user's files, which lie over the real ones.
 *
 * A path is claimed before its first change: the file is copied to the same path under the layer's
 * folder, and is looked for there from then on. If a claimed path is not there, it does not exist.
 * Paths are absolute and hold no symbolic link, "." or "..". */
#pragma once

#include "support/error.h"

typedef struct overlay {
    const char *folder;          /* the copies are under its "files" */
    GHashTable *claimed;         /* paths */
    const struct overlay *below; /* NULL for the real files */
} overlay_t;

/* With the claims that were saved in that folder, if any. */
overlay_t *overlay_open(const char *folder, const overlay_t *below);
bool overlay_save(const overlay_t *overlay, GError **error);

/* Where the path's file really is; the caller frees it. The overlay may be NULL. */
char *overlay_locate(const overlay_t *overlay, const char *path);

/* The reverse, as the tail of `location`. */
const char *overlay_path_of(const overlay_t *overlay, const char *location);

/* Claims a file, or a folder with all in it. Without `keeps_bytes` a copy has only the size. */
bool overlay_claim(overlay_t *overlay, const char *path, bool keeps_bytes, GError **error);

/* A folder with claimed files in it no longer shows its true names. For such a folder, `listing`
 * gets one of placeholders to open instead, which the caller frees. */
bool overlay_list(const overlay_t *overlay, const char *path, char **listing, GError **error);
