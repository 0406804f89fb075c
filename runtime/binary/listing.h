/* Which file each of a binary's libraries is. The dynamic linker says so, and runs no code. */
#pragma once

#include <glib.h>

typedef struct listed_library {
    char *name; /* as in DT_NEEDED */
    char *path; /* NULL if it was not found */
} listed_library_t;

/* All that it needs, directly or not, but for Orrery's libraries, MPICH's, and what only those
 * need. NULL on error. */
GPtrArray *listing_make(const char *binary, GError **error);

/* The path for that name in DT_NEEDED, or NULL. */
const char *listing_find(const GPtrArray *listing, const char *name);

gboolean is_same_file(const char *path, const char *other);
