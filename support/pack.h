/* Texts and lists as JSON, and back. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef json_t *packer_t(const void *item);

/* With any bytes that are not UTF-8 replaced. */
json_t *pack_text(const void *text);

/* NULL for no list. */
json_t *pack_list(const GPtrArray *items, packer_t *pack);

/* In the arena; empty if the object has no such text. */
const char *text_at(const json_t *object, const char *key);
