/* A parsed document: scalars, lists and mappings that know where they were written. */
#ifndef ORRERY_SUPPORT_NODE_H
#define ORRERY_SUPPORT_NODE_H

#include "support/error.h"

#include <jansson.h>

typedef enum node_kind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP
} node_kind_t;

typedef struct node {
    node_kind_t kind;
    place_t place;
    const char *key;        /* in a mapping, this entry's key */
    int key_line;           /* and the line of that key */
    const char *text;       /* of a scalar; empty where no value was written */
    GPtrArray *items;       /* of a list or mapping, in the order written; empty for a scalar */
    bool is_crowded;        /* one character parts it from what is before, as the 5 of [1,5] */
    const bool *is_aliased; /* if it has an anchor, whether an alias uses that */
} node_t;

node_t *node_new(node_kind_t kind, place_t place);
node_t *node_new_scalar(const char *text, place_t place);

/* Adds a shallow copy of `value` to a mapping. */
void node_put(node_t *map, const char *key, int key_line, const node_t *value);

/* A mapping's entry, or NULL. */
const node_t *node_get(const node_t *map, const char *key);

place_t node_key_place(const node_t *entry);

/* A list's items, or else the node alone; empty for NULL. */
GPtrArray *node_as_list(const node_t *node);

/* These check a node's form, and word the error. `keys` ends with NULL. */
bool node_check_map(const node_t *node, const char *example, GError **error);
bool node_check_keys(const node_t *map, const char *const *keys, GError **error);
bool node_check_scalar(const node_t *node, GError **error);

/* These read an optional entry, and leave the output alone if there is none. */
bool node_read_text(const node_t *map, const char *key, const char **text, GError **error);
bool node_read_flag(const node_t *map, const char *key, bool *flag, GError **error);
bool node_read_names(const node_t *map, const char *key, GPtrArray *names, GError **error);

json_t *node_to_json(const node_t *node);
node_t *node_from_json(json_t *value, place_t place);

#endif
