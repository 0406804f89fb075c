/* The three CAPE stacks. Each rank is a node's monitor, and the program runs in other processes. */
#pragma once

#include "models/libraries/library.h"

extern const library_t cape_full_library, cape_dickpt_library, cape_tickpt_library;
