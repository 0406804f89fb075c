/* Memory that lives until the process ends.
 *
 * A command reads its input once, works on it and exits, so documents, plans and results are
 * allocated here and shared freely, without owners. The emulator's hot paths never use it. */
#ifndef ORRERY_SUPPORT_ARENA_H
#define ORRERY_SUPPORT_ARENA_H

#include <glib.h>

/* Zeroed memory. */
void *arena_alloc(size_t bytes);
#define ARENA_NEW(type) ((type *)arena_alloc(sizeof(type)))

const char *arena_text(const char *text);
const char *arena_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes over a string from GLib's allocator. */
const char *arena_take(char *text);

/* An empty list that does not own its items. */
GPtrArray *arena_list(void);

#endif
