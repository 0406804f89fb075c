#include "reports/fit/tables.h"

#include "support/arena.h"
#include "support/list.h"

void fit_tabulate(const findings_t *findings, GPtrArray *tables)
{
    LIST_FOR_EACH (const experiment_t, experiment, findings->fit->study->experiments) {
        fit_tabulate_models(findings, experiment->name, tables);
        fit_tabulate_compositions(findings, experiment->name, tables);
        fit_tabulate_estimates(findings, experiment->name, tables);
    }
}

static bool is_empty(const grid_t *grid, guint column)
{
    LIST_FOR_EACH (const GPtrArray, row, grid->rows) {
        if (row != grid->rows->pdata[0] && *(const char *)row->pdata[column] != '\0') {
            return false;
        }
    }
    return true;
}

void fit_table_add(GPtrArray *tables, fit_table_t table)
{
    if (table.grid != NULL && table.grid->rows->len == 1) {
        return;
    }
    for (guint column = table.grid != NULL ? ((GPtrArray *)table.grid->rows->pdata[0])->len : 0;
         column-- > 0;) {
        if (is_empty(table.grid, column)) {
            LIST_FOR_EACH (GPtrArray, row, table.grid->rows) {
                g_ptr_array_remove_index(row, column);
            }
        }
    }
    list_add(tables, ARENA_COPY(fit_table_t, &table));
}

grid_t *fit_grid_new(const GPtrArray *headings)
{
    grid_t *grid = grid_new();
    list_extend(grid_add_row(grid, "library", "operation", NULL), headings);
    return grid;
}

static bool repeats(const grid_t *grid, guint column, const char *text)
{
    for (guint row = grid->rows->len - 1; row > 0; row--) {
        const char *above = ((const GPtrArray *)grid->rows->pdata[row])->pdata[column];
        if (*above != '\0') {
            return g_str_equal(above, text);
        }
    }
    return *text == '\0';
}

GPtrArray *fit_grid_add(grid_t *grid, const subject_t *subject, const GPtrArray *cells)
{
    bool same_library = repeats(grid, 0, subject->library);
    bool same_op = same_library && repeats(grid, 1, subject->op);
    GPtrArray *row =
        grid_add_row(grid, same_library ? "" : subject->library, same_op ? "" : subject->op, NULL);
    list_extend(row, cells);
    return row;
}

GPtrArray *fit_libraries(const fit_t *fit)
{
    GPtrArray *libraries = arena_list();
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        names_add(libraries, subject->library);
    }
    return libraries;
}

const char *fit_experiment_of(const subject_t *subject)
{
    return result_cell(subject->common->sources->pdata[0], "experiment");
}
