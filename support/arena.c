#include "support/arena.h"

/* Keeping every block reachable lets leak checkers tell the arena from a real leak. */
static void *keep(void *block)
{
    static GPtrArray *blocks;
    if (blocks == NULL) {
        blocks = g_ptr_array_new();
    }
    g_ptr_array_add(blocks, block);
    return block;
}

void *arena_alloc(size_t bytes)
{
    return keep(g_malloc0(bytes));
}

void *arena_copy(const void *value, size_t bytes)
{
    return keep(g_memdup2(value, bytes));
}

const char *text_valid(const char *text)
{
    return arena_take(g_utf8_make_valid(text, -1));
}

const char *text_count(size_t count, const char *thing)
{
    return arena_printf("%zu %s%s", count, thing, count == 1 ? "" : "s");
}

const char *arena_text(const char *text)
{
    return g_intern_string(text);
}

const char *arena_take(char *text)
{
    const char *interned = arena_text(text);
    g_free(text);
    return interned;
}

const char *arena_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return arena_take(text);
}

GPtrArray *arena_list(void)
{
    return keep(g_ptr_array_new());
}
