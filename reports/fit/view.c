#include "reports/fit/view.h"

#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

study_t *view_make(const findings_t *findings, level_t level)
{
    const fit_t *fit = findings->fit;
    fit_view_t *view = ARENA_MAKE(fit_view_t, findings, level, rows_make(findings, level), "");
    study_t *study = study_new();
    study->view = view;
    study->variations = fit->study->variations;
    LIST_FOR_EACH (const column_t, column, fit->study->columns) {
        study_add_column(study, column->name, column->dimension);
    }
    study_add_column(study, fit->op, DIMENSION_NONE);
    study_add_column(study, rows_size_column(fit), DIMENSION_SIZE);
    LIST_FOR_EACH (const row_t, row, view->rows) {
        list_add(study->results, row->result);
    }
    return study;
}

const findings_t *view_find_fit(const GPtrArray *fits, const request_t *request, GError **error)
{
    const yaml_t *name = yaml_get(request->spec, "fit");
    const findings_t *found = NULL;
    GPtrArray *names = arena_list();
    if (!yaml_check_scalar(name, error)) {
        return NULL;
    }
    LIST_FOR_EACH (const findings_t, findings, fits) {
        names_add(names, findings->fit->name);
        if (strcmp(findings->fit->name, name->text) == 0 &&
            (found == NULL || strcmp(findings->fit->request->file, request->file) == 0)) {
            found = findings;
        }
    }
    if (found == NULL) {
        select_fail_for_want_of_runs(error, name->place,
                                     arena_printf("there is no fit '%s'; %s", name->text,
                                                  names->len > 0 ? names_suggest(names, name->text)
                                                                 : "add one under 'fit:'"));
    }
    return found;
}

const study_t *view_for_request(const study_t *study, const request_t *request,
                                const char *value_key, GError **error)
{
    const yaml_t *spec = request->spec;
    if (yaml_get(spec, "fit") == NULL) {
        return study;
    }
    const yaml_t *value = yaml_get(spec, value_key);
    if (value == NULL) {
        return FAIL_NULL(error, spec->place,
                         "say which of the fit's values this is about, as in '%s: ts'", value_key);
    }
    level_t level = LEVEL_MODEL;
    const char *unit = "";
    const findings_t *findings = view_find_fit(study->findings, request, error);
    if (findings == NULL || !yaml_check_scalar(value, error) ||
        !rows_find_value(value, &level, &unit, error)) {
        return NULL;
    }
    study_t *view = view_make(findings, yaml_get(spec, "growth") != NULL ? LEVEL_MODEL : level);
    view->view->unit = unit;
    if (view->results->len == 0) {
        select_fail_for_want_of_runs(
            error, value->place,
            arena_printf("fit '%s' estimates no run; %s", findings->fit->name,
                         findings->fit->omissions->len > 0 ? "its 'estimate' lacks runs"
                                                           : "give it an 'estimate'"));
        return NULL;
    }
    return view;
}

static void add_once(GPtrArray *runs, GHashTable *seen, const GPtrArray *more)
{
    LIST_FOR_EACH (result_t, run, more) {
        if (g_hash_table_add(seen, run)) {
            list_add(runs, run);
        }
    }
}

/* A saving also rests on the models of the compositions' parts. */
static void add_parts(GPtrArray *runs, GHashTable *seen, const fit_t *fit, const subject_t *subject)
{
    LIST_FOR_EACH (const composition_t, composition, fit->compositions) {
        const script_t *script = composition->scripts->pdata[0];
        LIST_FOR_EACH (const call_t, call, script->calls) {
            if (composition->primitive == subject) {
                add_once(runs, seen, call->subject->common->sources);
            }
        }
    }
}

GPtrArray *view_sources(const study_t *view, const GPtrArray *results)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *runs = arena_list();
    LIST_FOR_EACH (const row_t, row, view->view->rows) {
        if (!g_ptr_array_find((GPtrArray *)results, row->result, NULL)) {
            continue;
        }
        add_once(runs, seen, row->result->sources);
        if (view->view->level == LEVEL_RUN) {
            add_parts(runs, seen, view->view->findings->fit, row->fitted->subject);
        }
    }
    return runs;
}

GHashTable *view_refit(const study_t *view, GHashTable *stand_ins)
{
    GPtrArray *rows =
        rows_make(findings_make(view->view->findings->fit, stand_ins), view->view->level);
    GHashTable *refitted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        g_hash_table_insert(refitted, view->results->pdata[i], ((row_t *)rows->pdata[i])->result);
    }
    return refitted;
}
