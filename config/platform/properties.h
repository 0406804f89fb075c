/* Orrery's <prop>s on a platform's root zone. */
#pragma once

#include "config/platform/platform.h"

/* Moves them from the tree into the platform. Other programs' properties stay. */
bool properties_read(platform_t *platform, GError **error);
