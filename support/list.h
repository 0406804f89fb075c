/* Conveniences for GPtrArray, above all for lists of names. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* LIST_FOR_EACH (run_t, run, runs) { ... } visits a list that holds no NULL. The list is evaluated
 * once, and a null one is empty. */
#define LIST_FOR_EACH(type, item, list)                                                            \
    for (type *item = NULL, **item##_of = (type **)list_typed(list),                               \
              **item##_at = (type **)list_items((const void *)item##_of);                          \
         (item = list_item_at((const void *)item##_of, (const void *const *)item##_at)) != NULL;   \
         item##_at++)

static inline const void *list_typed(const GPtrArray *list)
{
    return list;
}

static inline void *list_items(const GPtrArray *list)
{
    return list != NULL ? list->pdata : NULL;
}

static inline void *list_item_at(const GPtrArray *list, const void *const *slot)
{
    if (slot == NULL || slot == (const void *const *)list->pdata + list->len) {
        return NULL;
    }
    return (void *)*slot;
}

/* For sorting: -1, 0 or 1. */
static inline int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

void list_add(GPtrArray *list, const void *item);
void list_extend(GPtrArray *list, const GPtrArray *more);
GPtrArray *list_copy(const GPtrArray *list);

/* LIST_FIND(metric_t, metrics, name, "time") is the first item with that text in that field, or
 * NULL. */
#define LIST_FIND(type, list, field, text)                                                         \
    ((type *)list_find((list), offsetof(type, field), (text)))
void *list_find(const GPtrArray *list, size_t offset, const char *text);

/* The texts between the separators. */
GPtrArray *names_split(const char *text, const char *separator);

/* An arena list of the names in a NULL-terminated array. */
GPtrArray *names_from(const char *const *names);
#define NAMES(...) names_from((const char *const[]){__VA_ARGS__, NULL})

/* Returns the list. */
GPtrArray *names_sort(GPtrArray *names);

/* The position of a name, or -1. */
int names_find(const GPtrArray *names, const char *name);
bool names_contain(const GPtrArray *names, const char *name);

/* Appends the name unless it is there, and returns its position. */
guint names_add(GPtrArray *names, const char *name);

const char *names_join(const GPtrArray *names, const char *separator);

/* The valid name that is written so, but for letter case, spaces round it, and which of '.', '-',
 * '_' or a space joins its words. The name itself if there is no such one, or several. */
const char *names_respell(const GPtrArray *valid, const char *name);

/* A remedy for a name that is not among the valid ones: the nearest spelling if one is close,
 * and otherwise the choices. */
const char *names_suggest(const GPtrArray *valid, const char *name);

/* The valid name within a typing slip of this one, or NULL. */
const char *names_nearest(const GPtrArray *valid, const char *name);
