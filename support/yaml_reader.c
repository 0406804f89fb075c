/* Built on libyaml's events, not its loader, so that depth and aliases are bounded as they come. */
#include "support/yaml_reader.h"

#include "support/arena.h"
#include "support/commas.h"
#include "support/list.h"
#include "support/pattern.h"

#include <string.h>
#include <yaml.h>

enum {
    DEEPEST_NESTING = 32,
    MOST_VALUES = 1000000, /* counting each use of an alias in full */
    MOST_KEYS = 10000
};

typedef struct anchor {
    const yaml_t *yaml;
    size_t values;
    bool is_used;
} anchor_t;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;  /* the one being read */
    size_t previous_end; /* of the event before it */
    const char *text;
    const char *file;
    GHashTable *anchors; /* only of finished nodes, so an alias cannot make a cycle */
    size_t values;
    GError **error;
} reader_t;

static const yaml_t *read_node(reader_t *reader, int depth);

static place_t here(const reader_t *reader)
{
    return (place_t){reader->file, (int)reader->event.start_mark.line + 1};
}

static int line_of_offset(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && text[i] != '\0'; i++) {
        line += text[i] == '\n';
    }
    return line;
}

static const char *syntax_remedy(const char *line)
{
    if (memchr(line, '\t', strspn(line, " \t")) != NULL) {
        return "indent with spaces, not tabs";
    }
    if (pattern_matches("[\\x01-\\x08\\x0b-\\x1f]", line)) {
        return "remove the invisible character from this line";
    }
    if (strstr(line, "${") != NULL) {
        return "inside [ ] or { }, put quotes round a value that has ${...}";
    }
    return "check the indentation, the brackets and the space after each key's colon, and put "
           "quotes round text that has ': ' or '#'";
}

static bool fail_on_syntax(const reader_t *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    int line = parser->error == YAML_READER_ERROR
                   ? line_of_offset(reader->text, parser->problem_offset)
                   : (int)parser->problem_mark.line + 1;
    g_auto(GStrv) lines = g_strsplit(reader->text, "\n", -1);
    const char *context = "";
    if (parser->context != NULL && (int)parser->context_mark.line + 1 != line) {
        context = arena_printf(" %s that starts on line %zu", parser->context,
                               parser->context_mark.line + 1);
    }
    return FAIL_AT(reader->error, ((place_t){reader->file, line}), "not valid YAML: %s%s; %s",
                   parser->problem != NULL ? parser->problem : "unreadable", context,
                   syntax_remedy((guint)line <= g_strv_length(lines) ? lines[line - 1] : ""));
}

static bool next_event(reader_t *reader)
{
    reader->previous_end = reader->event.end_mark.index;
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_on_syntax(reader);
}

static bool read_items(reader_t *reader, yaml_t *list, int depth)
{
    while (next_event(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            return commas_check_list(list, reader->error);
        }
        const yaml_t *item = read_node(reader, depth + 1);
        if (item == NULL) {
            return false;
        }
        list_add(list->items, item);
    }
    return false;
}

/* `keys` has the mapping's entries by their keys. */
static bool add_entry(const reader_t *reader, yaml_t *map, GHashTable *keys, const yaml_t *key,
                      const yaml_t *value)
{
    const char *colon = strchr(key->text, ':');
    const yaml_t *earlier = g_hash_table_lookup(keys, key->text);
    const yaml_t *last = map->items->len > 0 ? map->items->pdata[map->items->len - 1] : value;
    bool lacks_value = value->kind == YAML_SCALAR && value->text[0] == '\0';
    if (key->kind != YAML_SCALAR) {
        return FAIL_AT(reader->error, key->place, "a key must be a plain name");
    }
    if (lacks_value && key->is_crowded && g_ascii_isdigit(*key->text) &&
        pattern_matches("\\d$", last->text)) {
        return FAIL_AT(reader->error, key->place,
                       "in '%s,%s' the comma ends the value; write numbers with a decimal point "
                       "and no thousands separators",
                       last->text, key->text);
    }
    if (lacks_value && colon != NULL) {
        return FAIL_AT(reader->error, key->place, "'%s' needs a space after the colon: '%.*s: %s'",
                       key->text, (int)(colon - key->text), key->text, colon + 1);
    }
    if (earlier != NULL) {
        return FAIL_AT(reader->error, key->place, "duplicate key '%s', first given on line %d; %s",
                       key->text, earlier->key_line,
                       strcmp(key->text, "<<") == 0 ? "merge several as in '<<: [*a, *b]'"
                                                    : "keep one of them");
    }
    if (map->items->len == MOST_KEYS) {
        return FAIL_AT(reader->error, key->place,
                       "a mapping may have at most %d keys; split the file", MOST_KEYS);
    }
    yaml_put(map, key->text, key->place.line, value);
    g_hash_table_insert(keys, (void *)key->text, map->items->pdata[map->items->len - 1]);
    return true;
}

/* A mapping's own keys win over merged ones, and earlier merges over later. */
static bool apply_merge(const reader_t *reader, yaml_t *map, GHashTable *keys)
{
    const yaml_t *merge = yaml_get(map, "<<");
    GPtrArray *sources = yaml_as_list(merge);
    g_ptr_array_remove(map->items, (void *)merge);
    LIST_FOR_EACH (const yaml_t, source, sources) {
        if (!yaml_check_map(source, "*defaults", reader->error)) {
            return false;
        }
        LIST_FOR_EACH (const yaml_t, entry, source->items) {
            if (g_hash_table_add(keys, (void *)entry->key)) {
                list_add(map->items, entry);
            }
        }
    }
    return true;
}

static bool read_entries(reader_t *reader, yaml_t *map, int depth)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    while (next_event(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            return apply_merge(reader, map, keys);
        }
        const yaml_t *key = read_node(reader, depth + 1);
        const yaml_t *value = key && next_event(reader) ? read_node(reader, depth + 1) : NULL;
        if (value == NULL || !add_entry(reader, map, keys, key, value)) {
            return false;
        }
    }
    return false;
}

static const yaml_t *read_alias(reader_t *reader)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    anchor_t *anchor = g_hash_table_lookup(reader->anchors, name);
    if (anchor == NULL) {
        return FAIL_NULL(reader->error, here(reader),
                         "alias '*%s' must come after the whole value that is marked '&%s'", name,
                         name);
    }
    reader->values += anchor->values;
    anchor->is_used = true;
    return anchor->yaml;
}

static const char *anchor_name(const yaml_event_t *event)
{
    const yaml_char_t *name = event->data.scalar.anchor;
    if (event->type != YAML_SCALAR_EVENT) {
        name = event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                       : event->data.sequence_start.anchor;
    }
    return name != NULL ? arena_text((const char *)name) : NULL;
}

static yaml_t *read_content(reader_t *reader, int depth)
{
    if (reader->event.type == YAML_SCALAR_EVENT) {
        yaml_t *scalar =
            yaml_new_scalar((const char *)reader->event.data.scalar.value, here(reader));
        scalar->is_crowded = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                             reader->event.start_mark.index == reader->previous_end + 1;
        return scalar;
    }
    if (reader->event.type == YAML_SEQUENCE_START_EVENT) {
        yaml_t *list = yaml_new(YAML_LIST, here(reader));
        return read_items(reader, list, depth) ? list : NULL;
    }
    yaml_t *map = yaml_new(YAML_MAP, here(reader));
    return read_entries(reader, map, depth) ? map : NULL;
}

static const yaml_t *read_node(reader_t *reader, int depth)
{
    if (depth > DEEPEST_NESTING) {
        return FAIL_NULL(reader->error, here(reader),
                         "nested more than %d deep; check the brackets", DEEPEST_NESTING);
    }
    if (reader->values > MOST_VALUES) {
        return FAIL_NULL(reader->error, here(reader),
                         "more than %d values once aliases are expanded; split the file",
                         MOST_VALUES);
    }
    if (reader->event.type == YAML_ALIAS_EVENT) {
        return read_alias(reader);
    }
    const char *name = anchor_name(&reader->event);
    size_t values_before = reader->values++;
    yaml_t *yaml = read_content(reader, depth);
    if (yaml != NULL && name != NULL) {
        anchor_t *anchor = ARENA_MAKE(anchor_t, yaml, reader->values - values_before, false);
        yaml->is_aliased = &anchor->is_used;
        g_hash_table_insert(reader->anchors, (void *)name, anchor);
    }
    return yaml;
}

/* Editors often leave a bare "---" at the end, which starts an empty document. */
static bool check_nothing_follows(reader_t *reader)
{
    while (next_event(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (type != YAML_DOCUMENT_START_EVENT && type != YAML_DOCUMENT_END_EVENT &&
            (type != YAML_SCALAR_EVENT || reader->event.data.scalar.length > 0)) {
            return FAIL_AT(reader->error, here(reader),
                           "a second YAML document starts here; remove the '---' above, or "
                           "move what follows to a file of its own");
        }
    }
    return false;
}

static const yaml_t *read_stream(reader_t *reader)
{
    do {
        if (!next_event(reader)) {
            return NULL;
        }
    } while (reader->event.type == YAML_STREAM_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_START_EVENT);
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        return yaml_new_scalar("", (place_t){reader->file, 1});
    }
    const yaml_t *root = read_node(reader, 0);
    return root != NULL && check_nothing_follows(reader) ? root : NULL;
}

/* Web pages put no-break spaces into indentation and after keys, where YAML takes them for text. */
static const char *with_plain_spaces(const char *text)
{
    return pattern_replace("(?m)((?:^|\\G)[ -]*+(?:[\\w.-]++: *+)?)\xc2\xa0", text, "\\1 ");
}

const yaml_t *yaml_read(const char *text, const char *file, GError **error)
{
    text = with_plain_spaces(text);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    reader_t reader = {.text = text, .file = file, .anchors = anchors, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    const yaml_t *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}
