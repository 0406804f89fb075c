#include "config/scenario/output_metrics.h"

#include "config/params/units.h"
#include "study/result.h"
#include "support/arena.h"
#include "support/list.h"

static bool read_pattern(const yaml_t *regex, output_metric_t *metric, GError **error)
{
    if (!yaml_check_scalar(regex, error)) {
        return false;
    }
    /* Unless it is optimised, each match checks all the rest of the text for valid UTF-8. */
    metric->pattern = g_regex_new(regex->text, G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, error);
    if (metric->pattern == NULL) {
        return FAIL_WITHIN(error, regex->place, "regex");
    }
    return g_regex_get_capture_count(metric->pattern) >= 1 ||
           FAIL_AT(error, regex->place,
                   "put parentheses round the number, as in 'time: ([0-9.]+)'");
}

static bool read_metric(const yaml_t *entry, output_metric_t *metric, GError **error)
{
    static const char *const keys[] = {"regex", "unit", NULL};
    const char *example = "{regex: '^time: ([0-9.]+)', unit: s}";
    *metric = (output_metric_t){.name = entry->key, .unit = "", .scale = 1};
    if (metric_is_standard(entry->key)) {
        return FAIL_AT(error, yaml_key_place(entry),
                       "every run has a metric '%s' already; choose another name", entry->key);
    }
    if (!yaml_check_map(entry, example, error) || !yaml_check_keys(entry, keys, error) ||
        !yaml_read_text(entry, "unit", &metric->unit, error)) {
        return false;
    }
    if (yaml_get(entry, "regex") == NULL) {
        return FAIL_AT(error, entry->place, "a metric needs a 'regex', such as %s", example);
    }
    /* A unit that Orrery knows is converted to its base; any other is kept as a label. */
    quantity_t one;
    if (units_parse_unit(metric->unit, &one)) {
        metric->unit = units_base(one.dimension);
        metric->scale = one.value;
    }
    return read_pattern(yaml_get(entry, "regex"), metric, error);
}

GPtrArray *output_metrics_read(const yaml_t *section, GError **error)
{
    GPtrArray *metrics = arena_list();
    if (section == NULL) {
        return metrics;
    }
    if (!yaml_check_map(section, "{loop: {regex: '^time: ([0-9.]+)', unit: s}}", error)) {
        return NULL;
    }
    LIST_FOR_EACH (const yaml_t, entry, section->items) {
        output_metric_t *metric = ARENA_NEW(output_metric_t);
        if (!read_metric(entry, metric, error)) {
            return NULL;
        }
        list_add(metrics, metric);
    }
    return metrics;
}
