#ifndef ORRERY_JOB_STACKS_H
#define ORRERY_JOB_STACKS_H

#include "support/error.h"

/* The stack that the platform names as its own. */
#define STACK_NATIVE "native"
#define STACK_SHMEM "shmem"

typedef struct stack_entry {
    const char *name;
    const char *help;
} stack_entry_t;

/* Ends with a NULL name. */
extern const stack_entry_t stack_table[];

/* NULL on error. */
const stack_entry_t *stack_find(const char *name, place_t place, GError **error);

bool stack_is_smpi(const stack_entry_t *stack);
bool stack_is_shmem(const stack_entry_t *stack);

#endif
