#include "support/pack.h"

#include "support/arena.h"
#include "support/list.h"

json_t *pack_text(const void *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *pack_list(const GPtrArray *items, packer_t *pack)
{
    if (items == NULL) {
        return NULL;
    }
    json_t *array = json_array();
    LIST_FOR_EACH (const void, item, items) {
        json_array_append_new(array, pack(item));
    }
    return array;
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? arena_text(text) : "";
}
