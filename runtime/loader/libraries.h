/* Which file each of a program's libraries is, and whether ranks share it. */
#ifndef ORRERY_LOADER_LIBRARIES_H
#define ORRERY_LOADER_LIBRARIES_H

#include <glib.h>

char *libraries_list(const char *program, GError **error);

/* The path of a library of which each rank needs a copy, for the caller to free; or else NULL. */
char *libraries_find_private(const char *listing, const char *name);

#endif
