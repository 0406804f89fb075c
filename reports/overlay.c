#include "reports/overlay.h"

#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

typedef struct sheet {
    char separator;
    double scales[2]; /* from the header's units */
    GPtrArray *points;
    dimension_t *dimensions;
} sheet_t;

/* The last row is data, so it shows the separator without a title's punctuation. */
static char find_separator(char **lines)
{
    for (guint i = g_strv_length(lines); i > 0; i--) {
        const char *line = g_strstrip(lines[i - 1]);
        if (*line != '\0' && *line != '#') {
            return strchr(line, '\t') != NULL ? '\t' : strchr(line, ';') != NULL ? ';' : ',';
        }
    }
    return ',';
}

static GPtrArray *split_row(const char *line, char separator)
{
    GPtrArray *cells = arena_list();
    g_autoptr(GString) cell = g_string_new("");
    bool in_quotes = false;
    for (const char *at = line;; at++) {
        if (*at == '\0' || (*at == separator && !in_quotes)) {
            list_add(cells, arena_text(g_strstrip(cell->str)));
            g_string_truncate(cell, 0);
        } else if (*at == '"') {
            in_quotes = !in_quotes;
        } else {
            g_string_append_c(cell, *at);
        }
        if (*at == '\0') {
            break;
        }
    }
    while (cells->len > 0 && *(const char *)cells->pdata[cells->len - 1] == '\0') {
        g_ptr_array_set_size(cells, (gint)cells->len - 1);
    }
    return cells;
}

static bool read_header_unit(sheet_t *sheet, const GPtrArray *cells, int column, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(cells->pdata[column], "([])", 3);
    quantity_t one = {1, DIMENSION_NONE};
    if (g_strv_length(parts) == 3 && !units_parse_unit(g_strstrip(parts[1]), &one)) {
        return FAIL(error, "unknown unit '%s' in the header; write one such as (us) or (MB/s)",
                    parts[1]);
    }
    sheet->scales[column] = one.value;
    sheet->dimensions[column] = one.dimension;
    return true;
}

static bool read_cell(const sheet_t *sheet, const GPtrArray *cells, int column, double *value,
                      GError **error)
{
    g_autofree char *text = g_strdup(cells->pdata[column]);
    /* Where semicolons separate, the comma is a decimal one; "1,024" could still be either. */
    if (sheet->separator == ';' && !g_regex_match_simple("^[1-9]\\d{0,2},\\d{3}$", text, 0, 0)) {
        g_strdelimit(text, ",", '.');
    }
    quantity_t quantity;
    if (!units_parse(text, DIMENSION_NONE, &quantity, error)) {
        return false;
    }
    if (quantity.dimension != DIMENSION_NONE) {
        sheet->dimensions[column] = quantity.dimension;
    }
    *value = quantity.value * (quantity.dimension == DIMENSION_NONE ? sheet->scales[column] : 1);
    return isfinite(*value) || FAIL(error, "'%s' cannot be drawn; give a finite number", text);
}

static bool read_row(sheet_t *sheet, const GPtrArray *cells, GError **error)
{
    bool is_data = units_parse(cells->pdata[0], DIMENSION_NONE, &(quantity_t){0}, NULL) ||
                   g_regex_match_simple("^[-+.,\\d]+$", cells->pdata[0], 0, 0);
    if (!is_data && sheet->points->len == 0) {
        return cells->len != 2 || (read_header_unit(sheet, cells, 0, error) &&
                                   read_header_unit(sheet, cells, 1, error));
    }
    if (cells->len != 2) {
        return FAIL(error, "this row has %u values; give two, x and y", cells->len);
    }
    point_t *point = ARENA_NEW(point_t);
    list_add(sheet->points, point);
    return read_cell(sheet, cells, 0, &point->x, error) &&
           read_cell(sheet, cells, 1, &point->y, error);
}

GPtrArray *overlay_parse(const char *text, const char *file, dimension_t dimensions[2],
                         GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    sheet_t sheet = {find_separator(lines), {1, 1}, arena_list(), dimensions};
    dimensions[0] = dimensions[1] = DIMENSION_NONE;
    for (int i = 0; lines[i] != NULL; i++) {
        GPtrArray *cells = split_row(lines[i], sheet.separator);
        if (cells->len > 0 && lines[i][0] != '#' && !read_row(&sheet, cells, error)) {
            error_locate(error, (place_t){file, i + 1}, NULL);
            return NULL;
        }
    }
    if (sheet.points->len == 0) {
        error_set(error, (place_t){file, 1}, "there are no points; give rows of x and y");
        return NULL;
    }
    return sheet.points;
}
