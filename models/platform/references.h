/* The names by which a platform's parts refer to each other. SimGrid finds these faults too, but it
 * aborts, or cannot say where they are. */
#ifndef ORRERY_PLATFORM_REFERENCES_H
#define ORRERY_PLATFORM_REFERENCES_H

#include "models/platform/element.h"

/* `hosts` has the element that makes each host, by the host's name. */
bool references_check(const element_t *root, GHashTable *hosts, GError **error);

#endif
