/* Orrery's <prop>s on a platform's root zone. */
#ifndef ORRERY_PLATFORM_PROPERTIES_H
#define ORRERY_PLATFORM_PROPERTIES_H

#include "config/platform/platform.h"

/* Moves them from the tree into the platform. Other programs' properties stay. */
bool properties_read(platform_t *platform, GError **error);

#endif
