#ifndef ORRERY_APLIB_LIBRARY_H
#define ORRERY_APLIB_LIBRARY_H

#include "models/libraries/library.h"

extern const library_t aplib_library;

#endif
