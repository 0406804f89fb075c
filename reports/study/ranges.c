#include "reports/study/ranges.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

void ranges_add(GPtrArray *points, double position, const char *label, bool holds)
{
    list_add(points, ARENA_MAKE(range_point_t, position, label, holds));
}

static int compare_positions(const void *a, const void *b)
{
    return compare_numbers((*(const range_point_t *const *)a)->position,
                           (*(const range_point_t *const *)b)->position);
}

const char *ranges_describe(GPtrArray *points, bool are_ordered)
{
    GPtrArray *parts = arena_list();
    const range_point_t *first = NULL;
    if (are_ordered) {
        g_ptr_array_sort(points, compare_positions);
    }
    for (guint i = 0; i < points->len; i++) {
        const range_point_t *point = points->pdata[i];
        bool goes_on = are_ordered && i + 1 < points->len &&
                       ((const range_point_t *)points->pdata[i + 1])->holds;
        if (!point->holds) {
            continue;
        }
        first = first != NULL ? first : point;
        if (!goes_on) {
            names_add(parts, strcmp(first->label, point->label) == 0
                                 ? first->label
                                 : arena_printf("%s to %s", first->label, point->label));
            first = NULL;
        }
    }
    return names_join(parts, ", ");
}
