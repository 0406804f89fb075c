/* A name and the values that a scenario gives it. A layer is a list of bindings; the top level, an
 * experiment, a case, --set and a variant are layers, and later ones win. */
#pragma once

#include "support/yaml.h"

enum {
    LAYER_MOST_NAMES = 1000,
    LAYER_MOST_VALUES = 1000000
};

typedef enum binding_kind {
    BINDING_FIELD,     /* platform, stack, app, program(s), args, stdin, ranks, ppn, threads */
    BINDING_PARAMETER, /* from the parameter table */
    BINDING_VARIABLE   /* a built-in program's setting, or a name for ${...} */
} binding_kind_t;

typedef struct binding {
    const char *name;
    binding_kind_t kind;
    place_t place;
    const char *beside; /* the file that its paths are relative to */
    GPtrArray *values;  /* scalars; for `args` and `programs`, the one value as written */
    bool is_column;     /* results.csv shows it */
    bool is_used;       /* by some run */
} binding_t;

extern const char *const binding_fields[];

binding_t *layer_find(const GPtrArray *layer, const char *name);

size_t layer_count_values(const GPtrArray *layer);

/* A new layer in which `above` wins. */
GPtrArray *layer_merge(const GPtrArray *below, const GPtrArray *above);

/* Reads the fields, `params` and `set` of a scenario or experiment, and skips its other keys. */
GPtrArray *layer_read_block(const yaml_t *block, const char *beside, GError **error);

/* Reads a case, a variant or --set, where parameters and variables may also stand bare. */
GPtrArray *layer_read_free(const yaml_t *map, const char *beside, GError **error);
