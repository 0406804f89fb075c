#pragma once

#include "models/libraries/library.h"

extern const library_t aplib_library;
