#include "reports/study/idle.h"

#include "reports/study/table.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

static bool same_metrics(const result_t *a, const result_t *b)
{
    LIST_FOR_EACH (const metric_t, metric, a->metrics) {
        const metric_t *other = result_metric(b, metric->name);
        if (other == NULL || units_plain(other->value) != units_plain(metric->value)) {
            return false;
        }
    }
    return result_is_ok(a) && result_is_ok(b);
}

/* True if the runs of each group, which differ in one axis alone, all came out the same. */
static bool groups_are_flat(const GPtrArray *groups)
{
    bool compared = false;
    LIST_FOR_EACH (const GPtrArray, group, groups) {
        for (guint i = 1; i < group->len; i++) {
            if (!same_metrics(group->pdata[0], group->pdata[i])) {
                return false;
            }
            compared = true;
        }
    }
    return compared;
}

static void note_idle_axes(const study_t *study, const experiment_t *experiment, GPtrArray *notes)
{
    GPtrArray *results = study_results_of(study, experiment->name);
    GPtrArray *keys = select_keys(study, results, NULL);
    LIST_FOR_EACH (const char, key, keys) {
        g_autoptr(GPtrArray) others = g_ptr_array_copy(keys, NULL, NULL);
        g_ptr_array_remove(others, (void *)key);
        const char *note = arena_printf("%s: %s had no effect", experiment->name, key);
        bool is_known = false;
        LIST_FOR_EACH (const char, known, notes) {
            is_known = is_known || g_str_has_prefix(known, note);
        }
        if (!is_known && strcmp(key, SOURCE_COLUMN) != 0 &&
            groups_are_flat(select_groups(results, others))) {
            list_add(notes, arena_printf("%s: every value gave the same results", note));
        }
    }
}

/* Where other variants differ, the axis as a whole is not idle. */
static void note_idle_variants(const study_t *study, const experiment_t *experiment,
                               GPtrArray *notes)
{
    GPtrArray *results = study_results_of(study, experiment->name);
    const char *baseline = NULL;
    g_autofree const result_t **partners = table_find_partners(study, experiment, &baseline);
    GPtrArray *idle = arena_list();
    GPtrArray *effective = arena_list();
    if (partners == NULL || strcmp(baseline, experiment->baseline) != 0) {
        return;
    }
    for (guint i = 0; i < results->len; i++) {
        if (partners[i] != results->pdata[i]) {
            bool is_same = partners[i] != NULL && same_metrics(results->pdata[i], partners[i]);
            names_add(is_same ? idle : effective, result_cell(results->pdata[i], "variant"));
        }
    }
    LIST_FOR_EACH (const char, variant, idle) {
        if (effective->len > 0 && !names_contain(effective, variant)) {
            list_add(
                notes,
                arena_printf("%s: the variant '%s' had no effect: it gave the same results as '%s'",
                             experiment->name, variant, baseline));
        }
    }
}

void idle_note(const study_t *study, GPtrArray *notes)
{
    LIST_FOR_EACH (const experiment_t, experiment, study->experiments) {
        note_idle_axes(study, experiment, notes);
        note_idle_variants(study, experiment, notes);
    }
}
