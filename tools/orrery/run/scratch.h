/* Folders in TMPDIR that never outlive this process, even if it is killed. */
#pragma once

#include <glib.h>

/* The absolute path of a new, empty and private one; NULL on error. */
const char *scratch_make(GError **error);
