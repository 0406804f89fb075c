#include "reports/fit/export.h"

#include "reports/fit/view.h"
#include "reports/study/csv.h"
#include "support/arena.h"
#include "support/list.h"

static const char *number_cell(double number)
{
    return isnan(number) ? "" : units_plain(number);
}

static void append_value(GString *text, const fit_view_t *view, const GPtrArray *columns,
                         const row_t *row, const fit_value_t *value)
{
    csv_append_cell(text, view->findings->fit->name, ',');
    csv_append_cell(text, level_names[view->level], ',');
    csv_append_cell(text, view->level >= LEVEL_RUN ? arena_printf("%d", row->result->id) : "", ',');
    csv_append_cell(text, row->result->status, ',');
    LIST_FOR_EACH (const char, column, columns) {
        csv_append_cell(text, result_cell(row->result, column), ',');
    }
    csv_append_cell(
        text, row->fitted != NULL ? model_kind_names[row->fitted->subject->method.kind] : "", ',');
    csv_append_cell(text, value->name, ',');
    csv_append_cell(text, number_cell(value->interval.value), ',');
    csv_append_cell(text, number_cell(value->interval.low), ',');
    csv_append_cell(text, number_cell(value->interval.high), ',');
    csv_append_cell(text, value->unit, ',');
    csv_append_cell(text, value->note, '\n');
}

char *fit_format_csv(const GPtrArray *fits)
{
    GPtrArray *views = arena_list();
    GPtrArray *columns = arena_list();
    LIST_FOR_EACH (const findings_t, findings, fits) {
        for (level_t level = 0; level < LEVEL_COUNT; level++) {
            const study_t *study = view_make(findings, level);
            list_add(views, study->view);
            LIST_FOR_EACH (const column_t, column, study->columns) {
                names_add(columns, column->name);
            }
        }
    }
    GString *text = g_string_new("fit,level,run,status,");
    LIST_FOR_EACH (const char, column, columns) {
        csv_append_cell(text, column, ',');
    }
    g_string_append(text, "model,metric,value,low,high,unit,note\n");
    LIST_FOR_EACH (const fit_view_t, view, views) {
        LIST_FOR_EACH (const row_t, row, view->rows) {
            if (!result_is_ok(row->result) &&
                (view->level == LEVEL_MODEL || view->level == LEVEL_ESTIMATE)) {
                append_value(text, view, columns, row,
                             &(fit_value_t){"", "", INTERVAL_NONE, row->result->message});
            }
            LIST_FOR_EACH (const fit_value_t, value, row->values) {
                append_value(text, view, columns, row, value);
            }
        }
    }
    return g_string_free(text, FALSE);
}
