#include "reports/plot/split.h"

#include "reports/study/statistics.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

#define EXAMPLE "{off: host, on: nic, label: offload}"

typedef struct property {
    const yaml_t *spec;
    GPtrArray *off, *on; /* runs */
} property_t;

static property_t *read_property(const study_t *study, const figure_t *figure, const yaml_t *spec,
                                 GPtrArray *unmatched, GError **error)
{
    static const char *const keys[] = {"off", "on", "label", NULL};
    if (!yaml_check_map(spec, EXAMPLE, error) || !yaml_check_keys(spec, keys, error)) {
        return NULL;
    }
    const yaml_t *off = yaml_get(spec, "off");
    const yaml_t *on = yaml_get(spec, "on");
    if (off == NULL || on == NULL) {
        return FAIL_NULL(error, spec->place, "'%s' needs its two values, such as " EXAMPLE,
                         spec->key);
    }
    if (!select_check_column(study, spec->key, yaml_key_place(spec), error) ||
        !yaml_check_scalar(off, error) || !yaml_check_scalar(on, error)) {
        return NULL;
    }
    property_t *property = ARENA_MAKE(property_t, .spec = spec);
    property->off = select_by_value(study, figure->results, spec->key, off, unmatched, error);
    property->on = property->off != NULL
                       ? select_by_value(study, figure->results, spec->key, on, unmatched, error)
                       : NULL;
    return property->on != NULL ? property : NULL;
}

/* -1 for a run that is outside the factorial. */
static int corner_of(const figure_t *figure, const GPtrArray *properties, const result_t *result)
{
    if (figure->references != NULL && g_ptr_array_find(figure->references, result, NULL)) {
        return -1;
    }
    int corner = 0;
    for (guint i = 0; i < properties->len; i++) {
        const property_t *property = properties->pdata[i];
        if (g_ptr_array_find(property->on, result, NULL)) {
            corner |= 1 << i;
        } else if (!g_ptr_array_find(property->off, result, NULL)) {
            return -1;
        }
    }
    return corner;
}

static const char *describe_corner(const GPtrArray *properties, guint corner)
{
    GPtrArray *parts = arena_list();
    for (guint i = 0; i < properties->len; i++) {
        const yaml_t *spec = ((const property_t *)properties->pdata[i])->spec;
        list_add(parts, arena_printf("%s = %s", spec->key,
                                     yaml_get(spec, (corner >> i & 1) != 0 ? "on" : "off")->text));
    }
    return names_join(parts, ", ");
}

/* In turn, only the corners count in which the properties that are on come first. */
static bool needs_corner(const split_t *split, guint corner)
{
    return !split->is_in_turn || (corner & (corner + 1)) == 0;
}

/* The columns that tell factorials apart. */
static GPtrArray *keys_of(const figure_t *figure)
{
    GPtrArray *keys = list_copy(figure->panels);
    list_add(keys, figure->x);
    return keys;
}

static bool find_factorials(const study_t *study, figure_t *figure, const GPtrArray *properties,
                            const yaml_t *spec, GError **error)
{
    GPtrArray *members = arena_list();
    LIST_FOR_EACH (const result_t, result, figure->results) {
        if (corner_of(figure, properties, result) >= 0) {
            list_add(members, result);
        }
    }
    GPtrArray *taken = keys_of(figure);
    LIST_FOR_EACH (const yaml_t, entry, spec->items) {
        list_add(taken, entry->key);
    }
    list_extend(figure->panels, select_keys(study, members, taken));
    GPtrArray *groups = select_groups(members, keys_of(figure));
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        factorial_t *factorial = ARENA_NEW(factorial_t);
        LIST_FOR_EACH (const result_t, result, group) {
            factorial->corners[corner_of(figure, properties, result)] = result;
        }
        for (guint corner = 0; corner < 1U << properties->len; corner++) {
            if (factorial->corners[corner] == NULL && needs_corner(figure->split, corner)) {
                return select_fail_for_want_of_runs(
                    error, spec->place,
                    arena_printf("at %s no run has %s; the split needs that combination, besides "
                                 "the run named by 'gain'",
                                 study_label(study, group->pdata[0], keys_of(figure)),
                                 describe_corner(properties, corner)));
            }
        }
        factorial->reference = factorial->corners[0];
        list_add(figure->split->factorials, factorial);
    }
    return groups->len > 0 ||
           select_fail_for_want_of_runs(
               error, spec->place,
               "no run besides those named by 'gain' has all these axes; sweep them together");
}

static bool find_references(const study_t *study, const figure_t *figure, const yaml_t *spec,
                            GError **error)
{
    const GPtrArray *factorials = figure->split->factorials;
    GPtrArray *all_off = arena_list();
    LIST_FOR_EACH (const factorial_t, factorial, factorials) {
        list_add(all_off, factorial->corners[0]);
    }
    g_autofree const result_t **partners =
        select_partners(study, all_off, figure->references, figure->compared);
    for (guint i = 0; i < factorials->len; i++) {
        if (partners[i] == NULL) {
            return select_fail_for_want_of_runs(
                error, spec->place,
                arena_printf("at %s there is no one run of %s to compare with; add it, or narrow "
                             "'gain' or 'where'",
                             study_label(study, all_off->pdata[i], keys_of(figure)),
                             figure->reference_label));
        }
        ((factorial_t *)factorials->pdata[i])->reference = partners[i];
    }
    return true;
}

static bool read_labels(const figure_t *figure, const yaml_t *spec, GError **error)
{
    GPtrArray *labels = figure->split->labels;
    LIST_FOR_EACH (const yaml_t, entry, yaml_get(spec, "split")->items) {
        const char *label = entry->key;
        if (!yaml_read_text(entry, "label", &label, error)) {
            return false;
        }
        list_add(labels, label);
    }
    const char *remainder = "remainder";
    if (!yaml_read_text(spec, "remainder", &remainder, error)) {
        return false;
    }
    if (figure->references != NULL) {
        list_add(labels, remainder);
    }
    list_add(labels, "total");
    return true;
}

static bool read_shares(split_t *split, const yaml_t *spec, GError **error)
{
    const char *shares = "shapley";
    if (!yaml_read_text(spec, "shares", &shares, error)) {
        return false;
    }
    split->is_in_turn = g_ascii_strcasecmp(shares, "in-turn") == 0;
    return split->is_in_turn || g_ascii_strcasecmp(shares, "shapley") == 0 ||
           FAIL_AT(error, yaml_get(spec, "shares")->place, "'shares' must be shapley or in-turn");
}

bool split_read(const study_t *study, figure_t *figure, const yaml_t *spec, GPtrArray *unmatched,
                GError **error)
{
    const yaml_t *axes = yaml_get(spec, "split");
    if (axes->kind != YAML_MAP || axes->items->len < 2 ||
        axes->items->len > SPLIT_MOST_PROPERTIES) {
        return FAIL_AT(error, axes->place,
                       "'split' must map 2 to %d axes to their values, each like " EXAMPLE,
                       SPLIT_MOST_PROPERTIES);
    }
    if (figure->series->len > 0) {
        return FAIL_AT(error, yaml_get(spec, "series")->place,
                       "the parts of a split are its series; use 'panels'");
    }
    GPtrArray *properties = arena_list();
    LIST_FOR_EACH (const yaml_t, entry, axes->items) {
        const property_t *property = read_property(study, figure, entry, unmatched, error);
        if (property == NULL) {
            return false;
        }
        list_add(properties, property);
    }
    split_t *split = ARENA_MAKE(split_t, properties->len, arena_list(), arena_list(), false);
    figure->split = split;
    figure->wants_bars = true;
    figure->x = figure->x != NULL ? figure->x : "app";
    if (figure->references == NULL) {
        figure->reference_label = "all off";
    }
    return read_shares(split, spec, error) && read_labels(figure, spec, error) &&
           find_factorials(study, figure, properties, axes, error) &&
           (figure->references == NULL ||
            find_references(study, figure, yaml_get(spec, "gain"), error));
}

bool split_share_out(const figure_t *figure, const factorial_t *factorial,
                     double parts[SPLIT_MOST_PARTS])
{
    const split_t *split = figure->split;
    guint corners = 1U << split->properties;
    double gains[1 << SPLIT_MOST_PROPERTIES] = {0};
    for (guint i = 0; i < corners; i++) {
        gains[i] = needs_corner(split, i)
                       ? figure_compare(figure, factorial->corners[i], factorial->reference)
                       : 0;
        if (!isfinite(gains[i])) {
            return false;
        }
    }
    for (guint i = 0; i < split->properties; i++) {
        parts[i] = split->is_in_turn ? gains[(2U << i) - 1] - gains[(1U << i) - 1]
                                     : statistics_shapley(gains, split->properties, i);
    }
    if (figure->references != NULL) {
        parts[split->properties] = gains[0];
    }
    parts[split->labels->len - 1] = gains[corners - 1];
    return true;
}

grid_t *split_tabulate(const study_t *study, const figure_t *figure)
{
    GPtrArray *keys = keys_of(figure);
    grid_t *grid = grid_new();
    GPtrArray *header = grid_add_row(grid, NULL);
    list_extend(header, keys);
    list_extend(header, figure->split->labels);
    LIST_FOR_EACH (const factorial_t, factorial, figure->split->factorials) {
        double parts[SPLIT_MOST_PARTS] = {0};
        if (!split_share_out(figure, factorial, parts)) {
            continue;
        }
        GPtrArray *row = grid_add_row(grid, NULL);
        study_add_cells(row, study, factorial->corners[0], keys);
        for (guint i = 0; i < figure->split->labels->len; i++) {
            list_add(row, arena_printf("%+.2f%%", round(100 * parts[i]) / 100 + 0.0));
        }
    }
    return grid;
}
