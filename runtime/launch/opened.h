/* The libraries that a program opens. Each rank gets a copy when it first asks for one. */
#pragma once

#include "runtime/loader/loader.h"

/* Returns the name by which the dynamic linker knows it, or else sets the message. */
const char *opened_find(const module_t *caller, const char *name, int flags, const char **message);
