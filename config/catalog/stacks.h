#pragma once

#include "support/error.h"

/* The stack that the platform names as its own. */
#define STACK_NATIVE "native"

/* What a program is written against. */
typedef enum interface {
    INTERFACE_MPI,
    INTERFACE_SMPI,
    INTERFACE_SHMEM,
    INTERFACE_PVM,
    INTERFACE_APLIB,
    INTERFACE_OPENMP
} interface_t;

/* Whether a program that imports this symbol uses SHMEM, from C or from Fortran. */
static inline bool interface_is_shmem_call(const char *symbol)
{
    const char *name = symbol + (symbol[0] == 'p');
    return g_str_has_prefix(name, "shmem_") || g_str_has_prefix(name, "start_pes");
}

typedef struct stack_entry {
    const char *name;
    interface_t interface;
    const char *help;
    const struct plugin *plugin; /* NULL for one of the table */
} stack_entry_t;

/* Ends with a NULL name. */
extern const stack_entry_t stack_table[];

/* With STACK_NATIVE. */
GPtrArray *stack_names(void);

/* NULL on error. */
const stack_entry_t *stack_find(const char *name, place_t place, GError **error);

/* The one that a program with that interface gets when none is named. Not for MPI. */
const stack_entry_t *stack_offering(interface_t interface);

bool stack_is_smpi(const stack_entry_t *stack);

/* Whether it emulates threads inside a rank. */
bool stack_has_threads(const stack_entry_t *stack);

/* As users write it: "PVM". */
const char *interface_title(interface_t interface);
