/* The names by which a platform's parts refer to each other. SimGrid finds these faults too, but it
 * aborts, or cannot say where they are. */
#pragma once

#include "config/platform/element.h"

/* `hosts` has the element that makes each host, by the host's name. `links` is filled likewise. */
bool references_check(const element_t *root, GHashTable *hosts, GHashTable *links, GError **error);

/* The element that makes the link, or the direction of one, that has this name; or NULL. */
const element_t *references_find_link(GHashTable *links, const char *name);
