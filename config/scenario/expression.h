/* ${...} in a scenario's text: a name, or arithmetic on names and quantities. */
#pragma once

#include "support/error.h"

typedef struct scope {
    /* The text of a name; NULL, with an error, if there is none. */
    const char *(*look_up)(void *data, const char *name, GError **error);
    void *data;
    bool drops_units; /* for a program's arguments: 1KiB becomes 1024 */
} scope_t;

/* Replaces each ${...}; "$${" stands for a plain "${". NULL on error. */
const char *expression_substitute(const char *text, const scope_t *scope, GError **error);

/* Text that substitution gives back as it is. */
const char *expression_escape(const char *text);
