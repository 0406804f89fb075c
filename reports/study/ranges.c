#include "reports/study/ranges.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

void stretch_add(GPtrArray *stations, double position, const char *label, bool holds)
{
    list_add(stations, ARENA_MAKE(station_t, position, label, holds));
}

static int compare_positions(const void *a, const void *b)
{
    return compare_numbers((*(const station_t *const *)a)->position,
                           (*(const station_t *const *)b)->position);
}

const char *stretch_describe(GPtrArray *stations, bool are_ordered)
{
    GPtrArray *parts = arena_list();
    const station_t *first = NULL;
    if (are_ordered) {
        g_ptr_array_sort(stations, compare_positions);
    }
    for (guint i = 0; i < stations->len; i++) {
        const station_t *station = stations->pdata[i];
        bool goes_on = are_ordered && i + 1 < stations->len &&
                       ((const station_t *)stations->pdata[i + 1])->holds;
        if (!station->holds) {
            continue;
        }
        first = first != NULL ? first : station;
        if (!goes_on) {
            names_add(parts, strcmp(first->label, station->label) == 0
                                 ? first->label
                                 : arena_printf("%s to %s", first->label, station->label));
            first = NULL;
        }
    }
    return names_join(parts, ", ");
}
