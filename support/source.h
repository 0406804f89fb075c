/* Input files. Each is read once and remembered, so that a result folder can store exactly what
 * was read, and a repeat can read the stored text in place of the disk's. */
#pragma once

#include "support/error.h"

#include <jansson.h>

#define SOURCE_MOST_BYTES ((size_t)64 << 20)

/* The file as UTF-8 with plain newlines, whether it was saved with a BOM, CRLF, UTF-16,
 * Windows-1252 or a Markdown fence; NULL on error. `asked_at` is where the user named the file. */
const char *source_read(const char *path, place_t asked_at, GError **error);

/* So that it is read from the disk again. */
void source_forget(const char *path);

bool source_exists(const char *path);

/* A path written in the file `base` (NULL: on the command line), as seen from here. */
const char *source_path_beside(const char *base, const char *path);

/* The error text for a file that is not there, with a neighbour of similar name if any. */
const char *source_describe_missing(const char *path);

/* What a stored file is known by: its absolute path, or for a shipped file a name that is the same
 * wherever Orrery is installed. */
const char *source_key(const char *path);
const char *source_path_of_key(const char *key);

/* An object of key to text, of everything read so far; and its inverse. */
json_t *source_export(void);
void source_import(json_t *sources);
