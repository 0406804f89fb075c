/* Rewrites the few OpenMP pragmas that GCC would turn into something the runtime cannot see, and
 * refuses those that CAPE lacks. GCC translates all the rest. */
#pragma once

#include <glib.h>

/* Of preprocessed C. Each refusal is a line of `errors`, as a compiler would word it. */
GString *pragmas_translate(const char *source, GString *errors);
