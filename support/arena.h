/* Memory that lives until the process ends.
 *
 * A command reads its input once, works on it and exits, so documents, plans and results are
 * allocated here and shared freely, without owners. The emulator's hot paths never use it. */
#pragma once

#include <glib.h>

/* Zeroed memory. */
void *arena_alloc(size_t bytes);
#define ARENA_NEW(type) ((type *)arena_alloc(sizeof(type)))

void *arena_copy(const void *value, size_t bytes);
#define ARENA_COPY(type, value) ((type *)arena_copy((value), sizeof(type)))

/* ARENA_MAKE(point_t, 1, 2) is a new point with that initialiser. */
#define ARENA_MAKE(type, ...) ARENA_COPY(type, &((type){__VA_ARGS__}))

const char *arena_text(const char *text);
const char *arena_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes over a string from GLib's allocator. */
const char *arena_take(char *text);

/* With any bytes that are not UTF-8 replaced. */
const char *text_valid(const char *text);

/* "1 run", "2 runs" */
const char *text_count(size_t count, const char *thing);

/* An empty list that does not own its items. */
GPtrArray *arena_list(void);
