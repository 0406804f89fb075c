#pragma once

#include "models/libraries/library.h"
#include "models/libraries/mpi/device.h"

/* What a stack is made of. Either part may be NULL. */
typedef struct stack_parts {
    const char *name;
    const device_t *device;
    const library_t *library;
} stack_parts_t;

/* In the order of stacks.def. */
extern const stack_parts_t stack_parts[];
