/* Folders in TMPDIR that never outlive this process, even if it is killed. */
#ifndef ORRERY_RUN_SCRATCH_H
#define ORRERY_RUN_SCRATCH_H

#include <glib.h>

/* The absolute path of a new, empty and private one; NULL on error. */
const char *scratch_make(GError **error);

#endif
