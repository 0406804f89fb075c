/* The elements and attributes of SimGrid's platform format. */
#pragma once

#include "config/platform/element.h"

/* Checks names, reads quantities, and removes what has no bearing, saying so in `notes`. */
bool schema_check(element_t *root, GPtrArray *notes, GError **error);
