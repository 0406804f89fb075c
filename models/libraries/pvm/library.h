#ifndef ORRERY_PVM_LIBRARY_H
#define ORRERY_PVM_LIBRARY_H

#include "models/libraries/library.h"

extern const library_t pvm_library;

#endif
