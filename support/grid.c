#include "support/grid.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

grid_t *grid_new(void)
{
    return ARENA_MAKE(grid_t, arena_list());
}

grid_t *grid_with_header(const GPtrArray *header)
{
    grid_t *grid = grid_new();
    list_add(grid->rows, header);
    return grid;
}

GPtrArray *grid_add_row(grid_t *grid, ...)
{
    GPtrArray *row = arena_list();
    va_list cells;
    va_start(cells, grid);
    for (const char *cell; (cell = va_arg(cells, const char *)) != NULL;) {
        list_add(row, cell);
    }
    va_end(cells);
    list_add(grid->rows, row);
    return row;
}

static const char *cell_at(const GPtrArray *row, guint column)
{
    return column < row->len ? row->pdata[column] : "";
}

bool grid_is_numeric(const grid_t *grid, guint column)
{
    guint numbers = 0;
    guint filled = 0;
    for (guint i = 1; i < grid->rows->len; i++) {
        const char *cell = cell_at(grid->rows->pdata[i], column);
        filled += *cell != '\0';
        numbers += g_ascii_isdigit(cell[strspn(cell, "+-x")]) && strstr(cell, " to ") == NULL;
    }
    return 2 * numbers > filled;
}

const char *text_printable(const char *text)
{
    char *printable = g_utf8_make_valid(text, -1);
    for (char *at = printable; *at != '\0'; at++) {
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    }
    return arena_take(printable);
}

static int width_of(const char *cell)
{
    return (int)g_utf8_strlen(text_printable(cell), -1);
}

void grid_print(const grid_t *grid, FILE *stream, const char *indent)
{
    guint columns = ((const GPtrArray *)grid->rows->pdata[0])->len;
    int *widths = arena_alloc(columns * sizeof(int));
    bool *on_right = arena_alloc(columns * sizeof(bool));
    for (guint column = 0; column < columns; column++) {
        on_right[column] = grid_is_numeric(grid, column);
        LIST_FOR_EACH (const GPtrArray, row, grid->rows) {
            widths[column] = MAX(widths[column], width_of(cell_at(row, column)));
        }
    }
    LIST_FOR_EACH (const GPtrArray, row, grid->rows) {
        g_autoptr(GString) line = g_string_new(indent);
        for (guint column = 0; column < columns; column++) {
            const char *cell = text_printable(cell_at(row, column));
            int padding = widths[column] - width_of(cell);
            g_string_append_printf(line, "%*s%s%*s  ", on_right[column] ? padding : 0, "", cell,
                                   on_right[column] ? 0 : padding, "");
        }
        fprintf(stream, "%s\n", g_strchomp(line->str));
    }
}

void grid_print_markdown(const grid_t *grid, FILE *stream)
{
    for (guint i = 0; i < grid->rows->len; i++) {
        const GPtrArray *row = grid->rows->pdata[i];
        fprintf(stream, "| %s |\n", names_join(row, " | "));
        for (guint column = 0; i == 0 && column < row->len; column++) {
            fputs(column + 1 < row->len ? "|---" : "|---|\n", stream);
        }
    }
}
