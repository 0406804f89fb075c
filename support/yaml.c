#include "support/yaml.h"

#include "support/arena.h"
#include "support/list.h"

yaml_t *yaml_new(yaml_kind_t kind, place_t place)
{
    return ARENA_MAKE(yaml_t, .kind = kind, .place = place, .text = "", .items = arena_list());
}

yaml_t *yaml_new_scalar(const char *text, place_t place)
{
    yaml_t *yaml = yaml_new(YAML_SCALAR, place);
    yaml->text = arena_text(text);
    return yaml;
}

void yaml_put(yaml_t *map, const char *key, int key_line, const yaml_t *value)
{
    yaml_t *entry = ARENA_COPY(yaml_t, value);
    entry->key = arena_text(key);
    entry->key_line = key_line;
    list_add(map->items, entry);
}

const yaml_t *yaml_get(const yaml_t *map, const char *key)
{
    if (map == NULL || map->kind != YAML_MAP) {
        return NULL;
    }
    return LIST_FIND(yaml_t, map->items, key, key);
}

place_t yaml_key_place(const yaml_t *entry)
{
    return entry->key_line > 0 ? (place_t){entry->place.file, entry->key_line} : entry->place;
}

GPtrArray *yaml_as_list(const yaml_t *yaml)
{
    if (yaml != NULL && yaml->kind == YAML_LIST) {
        return yaml->items;
    }
    GPtrArray *list = arena_list();
    if (yaml != NULL) {
        list_add(list, yaml);
    }
    return list;
}

static const char *subject(const yaml_t *yaml)
{
    return yaml->key != NULL ? arena_printf("'%s'", yaml->key) : "this item";
}

bool yaml_check_map(const yaml_t *yaml, const char *example, GError **error)
{
    return yaml->kind == YAML_MAP ||
           FAIL_AT(error, yaml->place, "%s must be a mapping, such as %s", subject(yaml), example);
}

bool yaml_check_keys(const yaml_t *map, const char *const *keys, GError **error)
{
    GPtrArray *valid = names_from(keys);
    LIST_FOR_EACH (const yaml_t, entry, map->items) {
        const yaml_t *duplicate = yaml_get(map, names_respell(valid, entry->key));
        if (!names_contain(valid, entry->key) && duplicate != NULL && duplicate != entry) {
            return FAIL_AT(error, yaml_key_place(entry),
                           "duplicate key '%s', also given as '%s' %s; keep one of them",
                           entry->key, duplicate->key, place_refer(yaml_key_place(duplicate)));
        }
        if (!names_contain(valid, entry->key)) {
            return FAIL_AT(error, yaml_key_place(entry), "unknown key '%s'; %s", entry->key,
                           names_suggest(valid, entry->key));
        }
    }
    return true;
}

bool yaml_check_scalar(const yaml_t *yaml, GError **error)
{
    if (yaml->kind != YAML_SCALAR) {
        return FAIL_AT(error, yaml->place, "%s must be a single value, not a %s", subject(yaml),
                       yaml->kind == YAML_LIST ? "list" : "mapping");
    }
    return yaml->text[0] != '\0' ||
           FAIL_AT(error, yaml_key_place(yaml), "%s has no value; give one or remove it",
                   subject(yaml));
}

bool yaml_read_text(const yaml_t *map, const char *key, const char **text, GError **error)
{
    const yaml_t *entry = yaml_get(map, key);
    if (entry == NULL) {
        return true;
    }
    if (!yaml_check_scalar(entry, error)) {
        return false;
    }
    *text = entry->text;
    return true;
}

bool yaml_read_flag(const yaml_t *map, const char *key, bool *flag, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const yaml_t *entry = yaml_get(map, key);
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

bool yaml_read_names(const yaml_t *map, const char *key, GPtrArray *names, GError **error)
{
    LIST_FOR_EACH (const yaml_t, item, yaml_as_list(yaml_get(map, key))) {
        if (!yaml_check_scalar(item, error)) {
            return false;
        }
        names_add(names, item->text);
    }
    return true;
}

json_t *yaml_to_json(const yaml_t *yaml)
{
    if (yaml->kind == YAML_SCALAR) {
        return json_string(yaml->text);
    }
    json_t *value = yaml->kind == YAML_MAP ? json_object() : json_array();
    LIST_FOR_EACH (const yaml_t, item, yaml->items) {
        if (yaml->kind == YAML_MAP) {
            json_object_set_new(value, item->key, yaml_to_json(item));
        } else {
            json_array_append_new(value, yaml_to_json(item));
        }
    }
    return value;
}

yaml_t *yaml_from_json(json_t *value, place_t place)
{
    if (json_is_object(value)) {
        yaml_t *map = yaml_new(YAML_MAP, place);
        const char *key = NULL;
        json_t *entry = NULL;
        json_object_foreach (value, key, entry) {
            yaml_put(map, key, 0, yaml_from_json(entry, place));
        }
        return map;
    }
    if (json_is_array(value)) {
        yaml_t *list = yaml_new(YAML_LIST, place);
        for (size_t i = 0; i < json_array_size(value); i++) {
            list_add(list->items, yaml_from_json(json_array_get(value, i), place));
        }
        return list;
    }
    return yaml_new_scalar(json_is_string(value) ? json_string_value(value) : "", place);
}
