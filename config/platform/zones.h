/* What may stand in a zone, which depends on its routing. SimGrid passes over much that does not
 * belong, and lets a host without links send for free. */
#pragma once

#include "config/platform/element.h"

bool zones_check(const element_t *root, GPtrArray *notes, GError **error);
