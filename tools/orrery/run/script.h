/* Scripts, and commands that only start another program. */
#pragma once

#include "support/error.h"

/* What a file's #! line asks for: the interpreter's path, and then its options. The list is empty
 * for any other file, and NULL on error. */
GPtrArray *script_read_command(const char *path, place_t place, GError **error);

bool script_is_shell(const char *path);

/* For a shell, or a command such as env: why it cannot run and what to run instead, as words that
 * follow its name. NULL for any other program. */
const char *script_describe_wrapper(const char *path);

/* The same, for a script that a shell would run. */
const char *script_describe_for_shell(const char *path);
