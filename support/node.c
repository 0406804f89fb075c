#include "support/node.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

node_t *node_new(node_kind_t kind, place_t place)
{
    node_t *node = ARENA_NEW(node_t);
    *node = (node_t){.kind = kind, .place = place, .text = "", .items = arena_list()};
    return node;
}

node_t *node_new_scalar(const char *text, place_t place)
{
    node_t *node = node_new(NODE_SCALAR, place);
    node->text = arena_text(text);
    return node;
}

void node_put(node_t *map, const char *key, int key_line, const node_t *value)
{
    node_t *entry = ARENA_NEW(node_t);
    *entry = *value;
    entry->key = arena_text(key);
    entry->key_line = key_line;
    list_add(map->items, entry);
}

const node_t *node_get(const node_t *map, const char *key)
{
    if (map == NULL || map->kind != NODE_MAP) {
        return NULL;
    }
    LIST_FOR_EACH (const node_t, entry, map->items) {
        if (strcmp(entry->key, key) == 0) {
            return entry;
        }
    }
    return NULL;
}

place_t node_key_place(const node_t *entry)
{
    return entry->key_line > 0 ? (place_t){entry->place.file, entry->key_line} : entry->place;
}

GPtrArray *node_as_list(const node_t *node)
{
    if (node != NULL && node->kind == NODE_LIST) {
        return node->items;
    }
    GPtrArray *list = arena_list();
    if (node != NULL) {
        list_add(list, node);
    }
    return list;
}

static const char *subject(const node_t *node)
{
    return node->key != NULL ? arena_printf("'%s'", node->key) : "this item";
}

bool node_check_map(const node_t *node, const char *example, GError **error)
{
    return node->kind == NODE_MAP ||
           FAIL_AT(error, node->place, "%s must be a mapping, such as %s", subject(node), example);
}

bool node_check_keys(const node_t *map, const char *const *keys, GError **error)
{
    GPtrArray *valid = names_from(keys);
    LIST_FOR_EACH (const node_t, entry, map->items) {
        const node_t *twin = node_get(map, names_respell(valid, entry->key));
        if (!names_contain(valid, entry->key) && twin != NULL && twin != entry) {
            return FAIL_AT(error, node_key_place(entry),
                           "duplicate key '%s', also given as '%s' on line %d; keep one of them",
                           entry->key, twin->key, twin->key_line);
        }
        if (!names_contain(valid, entry->key)) {
            return FAIL_AT(error, node_key_place(entry), "unknown key '%s'; %s", entry->key,
                           names_suggest(valid, entry->key));
        }
    }
    return true;
}

bool node_check_scalar(const node_t *node, GError **error)
{
    if (node->kind != NODE_SCALAR) {
        return FAIL_AT(error, node->place, "%s must be a single value, not a %s", subject(node),
                       node->kind == NODE_LIST ? "list" : "mapping");
    }
    return node->text[0] != '\0' ||
           FAIL_AT(error, node_key_place(node), "%s has no value; give one or remove it",
                   subject(node));
}

bool node_read_text(const node_t *map, const char *key, const char **text, GError **error)
{
    const node_t *entry = node_get(map, key);
    if (entry == NULL) {
        return true;
    }
    if (!node_check_scalar(entry, error)) {
        return false;
    }
    *text = entry->text;
    return true;
}

bool node_read_flag(const node_t *map, const char *key, bool *flag, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const node_t *entry = node_get(map, key);
    if (entry == NULL) {
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(entry->text, words[i]) == 0) {
            *flag = i % 2 == 1;
            return true;
        }
    }
    return FAIL_AT(error, entry->place, "'%s' must be true or false", key);
}

bool node_read_names(const node_t *map, const char *key, GPtrArray *names, GError **error)
{
    GPtrArray *items = node_as_list(node_get(map, key));
    LIST_FOR_EACH (const node_t, item, items) {
        if (!node_check_scalar(item, error)) {
            return false;
        }
        names_add(names, item->text);
    }
    return true;
}

json_t *node_to_json(const node_t *node)
{
    if (node->kind == NODE_SCALAR) {
        return json_string(node->text);
    }
    json_t *value = node->kind == NODE_MAP ? json_object() : json_array();
    LIST_FOR_EACH (const node_t, item, node->items) {
        if (node->kind == NODE_MAP) {
            json_object_set_new(value, item->key, node_to_json(item));
        } else {
            json_array_append_new(value, node_to_json(item));
        }
    }
    return value;
}

node_t *node_from_json(json_t *value, place_t place)
{
    if (json_is_object(value)) {
        node_t *map = node_new(NODE_MAP, place);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            node_put(map, json_object_iter_key(at), 0,
                     node_from_json(json_object_iter_value(at), place));
        }
        return map;
    }
    if (json_is_array(value)) {
        node_t *list = node_new(NODE_LIST, place);
        for (size_t i = 0; i < json_array_size(value); i++) {
            list_add(list->items, node_from_json(json_array_get(value, i), place));
        }
        return list;
    }
    return node_new_scalar(json_is_string(value) ? json_string_value(value) : "", place);
}
