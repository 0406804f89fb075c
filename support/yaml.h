/* A parsed document: scalars, lists and mappings that know where they were written. */
#pragma once

#include "support/error.h"

#include <jansson.h>

typedef enum yaml_kind {
    YAML_SCALAR,
    YAML_LIST,
    YAML_MAP
} yaml_kind_t;

typedef struct yaml {
    yaml_kind_t kind;
    place_t place;
    const char *key;        /* in a mapping, this entry's key */
    int key_line;           /* and the line of that key */
    const char *text;       /* of a scalar; empty where no value was written */
    GPtrArray *items;       /* of a list or mapping, in the order written; empty for a scalar */
    bool is_crowded;        /* one character parts it from what is before, as the 5 of [1,5] */
    const bool *is_aliased; /* if it has an anchor, whether an alias uses that */
} yaml_t;

yaml_t *yaml_new(yaml_kind_t kind, place_t place);
yaml_t *yaml_new_scalar(const char *text, place_t place);

/* Adds a shallow copy of `value` to a mapping. */
void yaml_put(yaml_t *map, const char *key, int key_line, const yaml_t *value);

/* A mapping's entry, or NULL. */
const yaml_t *yaml_get(const yaml_t *map, const char *key);

place_t yaml_key_place(const yaml_t *entry);

/* A list's items, or else the node alone; empty for NULL. */
GPtrArray *yaml_as_list(const yaml_t *yaml);

/* These check a node's form, and word the error. `keys` ends with NULL. */
bool yaml_check_map(const yaml_t *yaml, const char *example, GError **error);
bool yaml_check_keys(const yaml_t *map, const char *const *keys, GError **error);
bool yaml_check_scalar(const yaml_t *yaml, GError **error);

/* These read an optional entry, and leave the output alone if there is none. */
bool yaml_read_text(const yaml_t *map, const char *key, const char **text, GError **error);
bool yaml_read_flag(const yaml_t *map, const char *key, bool *flag, GError **error);
bool yaml_read_names(const yaml_t *map, const char *key, GPtrArray *names, GError **error);

json_t *yaml_to_json(const yaml_t *yaml);
yaml_t *yaml_from_json(json_t *value, place_t place);
