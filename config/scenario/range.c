#include "config/scenario/range.h"

#include "config/params/units.h"
#include "support/list.h"

#include <math.h>

enum {
    MOST_VALUES = 100000
};

typedef struct range {
    double from, to, step, times; /* one of the last two is 0 */
    dimension_t dimension;
} range_t;

/* The ends and the step share a unit, which only a size or a zero may leave out. */
static bool read_quantities(const yaml_t *yaml, range_t *range, GError **error)
{
    const yaml_t *parts[] = {yaml_get(yaml, "from"), yaml_get(yaml, "to"), yaml_get(yaml, "step")};
    double *values[] = {&range->from, &range->to, &range->step};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i] != NULL; i++) {
        quantity_t quantity;
        if (!yaml_check_scalar(parts[i], error)) {
            return false;
        }
        if (!units_parse(parts[i]->text, DIMENSION_SIZE, &quantity, error)) {
            return FAIL_WITHIN(error, parts[i]->place, parts[i]->key);
        }
        range->dimension =
            range->dimension != DIMENSION_NONE ? range->dimension : quantity.dimension;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i] != NULL; i++) {
        if (!units_parse_as(parts[i]->text, range->dimension, values[i], error)) {
            return FAIL_WITHIN(error, parts[i]->place, parts[i]->key);
        }
    }
    return true;
}

static bool read_range(const yaml_t *yaml, range_t *range, GError **error)
{
    static const char *const keys[] = {"from", "to", "times", "step", NULL};
    const yaml_t *times = yaml_get(yaml, "times");
    if (!yaml_check_keys(yaml, keys, error)) {
        return false;
    }
    if (yaml_get(yaml, "from") == NULL || yaml_get(yaml, "to") == NULL || yaml->items->len != 3) {
        return FAIL_AT(error, yaml->place,
                       "a range needs 'from', 'to', and either 'times' or "
                       "'step', such as {from: 8, to: 4MiB, times: 2}");
    }
    if (!read_quantities(yaml, range, error)) {
        return false;
    }
    if (times != NULL && !units_parse_as(times->text, DIMENSION_FACTOR, &range->times, error)) {
        return FAIL_WITHIN(error, times->place, "times");
    }
    if (!isfinite(range->from + range->to + range->step + range->times) ||
        range->from > range->to) {
        return FAIL_AT(error, yaml->place, "a range goes up: give a finite 'to' of 'from' or more");
    }
    if (times != NULL && (range->times <= 1 || range->from <= 0)) {
        return FAIL_AT(error, yaml->place,
                       "with 'times', give a factor above 1 and a 'from' above "
                       "0; to start at zero, write [0, {from: 1, ...}]");
    }
    return times != NULL || range->step > 0 ||
           FAIL_AT(error, yaml->place, "'step' must be above 0");
}

bool range_expand(const yaml_t *yaml, GPtrArray *values, GError **error)
{
    range_t range = {0};
    if (!read_range(yaml, &range, error)) {
        return false;
    }
    double steps = range.times > 0 ? log(range.to / range.from) / log(range.times)
                                   : (range.to - range.from) / range.step;
    if (steps >= MOST_VALUES) {
        return FAIL_AT(error, yaml->place, "this range has over %d values; take larger steps",
                       MOST_VALUES);
    }
    double previous = NAN;
    for (int i = 0; i <= (int)(steps + 1e-9); i++) {
        double value =
            range.times > 0 ? range.from * pow(range.times, i) : range.from + range.step * i;
        value = range.dimension == DIMENSION_SIZE ? rint(value) : value;
        if (value != previous) {
            list_add(values, yaml_new_scalar(units_exact((quantity_t){value, range.dimension}),
                                             yaml->place));
        }
        previous = value;
    }
    return true;
}
