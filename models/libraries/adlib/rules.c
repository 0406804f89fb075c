#include "models/libraries/adlib/rules.h"

/* These two describe what is about to end the run, so their text is never freed. */
static const char *shape_text(const adlib_array_t *array)
{
    GString *text = g_string_new("[");
    for (int d = 0; d < array->rank; d++) {
        g_string_append_printf(text, "%s%ld", d > 0 ? ", " : "", array->ranges[d].extent);
    }
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

static const char *range_text(const adlib_range_t *range)
{
    GString *text = g_string_new("");
    if (range->dimension == COLLAPSED) {
        g_string_append(text, "collapsed");
    } else if (range->starts != NULL) {
        g_string_append_printf(text, "in irregular blocks of up to %ld", range_slots(range));
    } else {
        g_string_append_printf(text, "in blocks of %ld", range->block);
    }
    if (range->dimension != COLLAPSED) {
        g_string_append_printf(text, " over grid dimension %d", range->dimension);
    }
    if (range->base != 0 || range->stride != 1) {
        g_string_append_printf(text, ", from %ld in steps of %ld", range->base, range->stride);
    }
    return g_string_free(text, FALSE);
}

void demand_same_type(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                      const char *other)
{
    DEMAND(a->type == b->type, "%s is of %s, but %s is of %s", name, element_name(a->type), other,
           element_name(b->type));
}

void demand_same_shape(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                       const char *other)
{
    bool is_same = a->rank == b->rank;
    for (int d = 0; is_same && d < a->rank; d++) {
        is_same = a->ranges[d].extent == b->ranges[d].extent;
    }
    DEMAND(is_same, "%s has shape %s, but %s has %s", name, shape_text(a), other, shape_text(b));
}

void demand_aligned(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                    const char *other)
{
    demand_same_shape(a, name, b, other);
    DEMAND(team_equals(&a->group, &b->group),
           "%s is not aligned with %s: it is on another group; remap it first", name, other);
    for (int d = 0; d < a->rank; d++) {
        DEMAND(range_is_aligned(&a->ranges[d], &b->ranges[d]),
               "%s is not aligned with %s: its dimension %d is %s, and the other's is %s; remap it "
               "first",
               name, other, d, range_text(&a->ranges[d]), range_text(&b->ranges[d]));
    }
}

void demand_aligned_without(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                            const char *other, int dimension)
{
    array_check_dimension(b, dimension, other);
    adlib_array_t rest = *b;
    array_drop_dimension(&rest, dimension);
    g_autofree char *rest_name = g_strdup_printf("%s without dimension %d", other, dimension);
    demand_aligned(a, name, &rest, rest_name);
}

void demand_apart(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                  const char *other)
{
    DEMAND(b == NULL || !arrays_overlap(a, b), "%s overlaps %s; go through a third array", name,
           other);
}

void demand_integers(const adlib_array_t *a, const char *name)
{
    DEMAND(element_is_integer(a->type), "%s is of %s; it needs a type of integer", name,
           element_name(a->type));
}

void demand_mode(adlib_mode_t mode, const char *name)
{
    DEMAND(mode >= ADLIB_EDGE && mode <= ADLIB_NONE,
           "%s is %d; give ADLIB_EDGE, ADLIB_CYCL or ADLIB_NONE", name, (int)mode);
}

void plan_take_mask(plan_t *plan, const adlib_array_t *mask, const adlib_array_t *masked,
                    const char *other)
{
    if (mask != NULL) {
        plan_take_array(plan, mask, "mask");
        DEMAND(mask->type == ADLIB_BOOL, "mask is of %s; it needs ADLIB_BOOL",
               element_name(mask->type));
        demand_aligned(mask, "mask", masked, other);
    }
}
