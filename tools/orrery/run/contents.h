/* Digests of the files that a run reads. A file is read again only if it seems to have changed. */
#pragma once

#include <glib.h>

/* With its terminator, so that neighbours cannot run together. */
void contents_add_text(GChecksum *sum, const char *text);

const char *contents_of_file(const char *path);

/* A file with its permissions, or a folder with all in it. */
void contents_add_tree(GChecksum *sum, const char *path);

/* A user's program or device, with the libraries of libraries_list_code(). */
void contents_add_code(GChecksum *sum, const char *path);

/* One of Orrery's own binaries, by its build ID if it has one. */
void contents_add_build(GChecksum *sum, const char *path);
