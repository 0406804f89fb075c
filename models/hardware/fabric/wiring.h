/* The routes of a large torus or fat tree, worked out when they are needed. SimGrid would first
 * make every link, which for a fat tree takes time quadratic in its nodes. The routes and the names
 * of their links are the ones that SimGrid gives. */
#pragma once

#include "models/engine/platform.h"

/* From the properties that config/platform/outline.c writes. NULL if the platform has none. */
const router_t *wiring_new(const char *(*property)(const char *id));
