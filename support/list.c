#include "support/list.h"

#include "support/arena.h"

#include <string.h>

enum {
    LONGEST_NAME = 64,
    MOST_CHOICES_SHOWN = 24
};

void list_add(GPtrArray *list, const void *item)
{
    g_ptr_array_add(list, (void *)item);
}

void list_extend(GPtrArray *list, const GPtrArray *more)
{
    g_ptr_array_extend(list, (GPtrArray *)more, NULL, NULL);
}

GPtrArray *list_copy(const GPtrArray *list)
{
    GPtrArray *copy = arena_list();
    list_extend(copy, list);
    return copy;
}

void *list_find(const GPtrArray *list, size_t offset, const char *text)
{
    LIST_FOR_EACH (char, item, list) {
        if (strcmp(*(const char **)(void *)(item + offset), text) == 0) {
            return item;
        }
    }
    return NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *names_sort(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
    return names;
}

GPtrArray *names_from(const char *const *names)
{
    GPtrArray *list = arena_list();
    for (; *names != NULL; names++) {
        list_add(list, *names);
    }
    return list;
}

GPtrArray *names_split(const char *text, const char *separator)
{
    g_auto(GStrv) parts = g_strsplit(text, separator, -1);
    GPtrArray *names = arena_list();
    for (char **part = parts; *part != NULL; part++) {
        list_add(names, arena_text(*part));
    }
    return names;
}

int names_find(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++) {
        if (strcmp(names->pdata[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

bool names_contain(const GPtrArray *names, const char *name)
{
    return names_find(names, name) >= 0;
}

guint names_add(GPtrArray *names, const char *name)
{
    int position = names_find(names, name);
    if (position >= 0) {
        return (guint)position;
    }
    list_add(names, name);
    return names->len - 1;
}

const char *names_join(const GPtrArray *names, const char *separator)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < names->len; i++) {
        g_string_append(text, i > 0 ? separator : "");
        g_string_append(text, names->pdata[i]);
    }
    return arena_take(g_string_free(text, FALSE));
}

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

static bool joins_words(char letter)
{
    return letter != '\0' && strchr(".-_ ", letter) != NULL;
}

static bool is_spelling_of(const char *valid, const char *name)
{
    for (name += strspn(name, " \t"); *valid != '\0'; valid++, name++) {
        if (!same_letter(*valid, *name) && !(joins_words(*valid) && joins_words(*name))) {
            return false;
        }
    }
    return name[strspn(name, " \t")] == '\0';
}

const char *names_respell(const GPtrArray *valid, const char *name)
{
    const char *found = NULL;
    LIST_FOR_EACH (const char, candidate, valid) {
        if (is_spelling_of(candidate, name)) {
            if (found != NULL && strcmp(found, candidate) != 0) {
                return name;
            }
            found = candidate;
        }
    }
    return found != NULL ? found : name;
}

/* Edits, counting a swap of neighbours as one and a change of case as none. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *names_nearest(const GPtrArray *valid, const char *name)
{
    const char *nearest = NULL;
    size_t least = MIN(strlen(name), MAX(1, (strlen(name) + 1) / 3) + 1); /* some of it must stay */
    LIST_FOR_EACH (const char, candidate, valid) {
        size_t distance = edit_distance(name, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

/* "eager_limit" for "mpi.eager_limit". */
static const char *only_name_containing(const GPtrArray *valid, const char *part)
{
    const char *found = NULL;
    LIST_FOR_EACH (const char, candidate, valid) {
        if (strlen(part) >= 3 && strstr(candidate, part) != NULL) {
            if (found != NULL) {
                return NULL;
            }
            found = candidate;
        }
    }
    return found;
}

const char *names_suggest(const GPtrArray *valid, const char *name)
{
    const char *nearest = names_nearest(valid, name);
    if (nearest == NULL) {
        nearest = only_name_containing(valid, name);
    }
    if (nearest != NULL) {
        return arena_printf("did you mean '%s'?", nearest);
    }
    if (valid->len == 0) {
        return "there is none to choose from";
    }
    GPtrArray *shown = arena_list();
    for (guint i = 0; i < MIN(valid->len, MOST_CHOICES_SHOWN); i++) {
        list_add(shown, valid->pdata[i]);
    }
    return arena_printf("choose from: %s%s", names_join(shown, ", "),
                        shown->len < valid->len ? ", ..." : "");
}
