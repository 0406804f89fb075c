#include "support/pattern.h"

#include "support/arena.h"
#include "support/list.h"

static const GRegex *compile(const char *pattern)
{
    static GHashTable *compiled; /* by the address of the literal */
    compiled = compiled != NULL ? compiled : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern)) {
        g_hash_table_insert(compiled, (void *)pattern,
                            g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
    }
    return g_hash_table_lookup(compiled, pattern);
}

bool pattern_matches(const char *pattern, const char *text)
{
    return g_utf8_validate(text, -1, NULL) && g_regex_match(compile(pattern), text, 0, NULL);
}

GPtrArray *pattern_groups(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) info = NULL;
    if (!g_utf8_validate(text, -1, NULL) || !g_regex_match(compile(pattern), text, 0, &info)) {
        return NULL;
    }
    GPtrArray *groups = arena_list();
    for (int i = 0; i < g_match_info_get_match_count(info); i++) {
        list_add(groups, arena_take(g_match_info_fetch(info, i)));
    }
    return groups;
}

const char *pattern_replace(const char *pattern, const char *text, const char *by)
{
    char *replaced = pattern_matches(pattern, text)
                         ? g_regex_replace(compile(pattern), text, -1, 0, by, 0, NULL)
                         : NULL;
    return replaced != NULL ? arena_take(replaced) : text;
}

const char *pattern_find(const char *pattern, const char *bytes)
{
    g_auto(GStrv) parts =
        g_regex_split_simple(pattern, bytes, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 1 ? arena_text(parts[1]) : NULL;
}
