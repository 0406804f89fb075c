#include "config/table/curve.h"

#include "config/table/sheet.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"
#include "support/pattern.h"
#include "support/source.h"

#include <math.h>
#include <string.h>

#define SHIPPED_FOLDER "share/orrery/published"

typedef struct reader {
    const sheet_t *sheet;
    const curve_names_t *wanted;
    guint width;
    guint columns[2]; /* of x and y */
    double scales[2]; /* from the header's units */
    curve_t *curve;
} reader_t;

static bool is_data(const sheet_row_t *row)
{
    return units_parse(sheet_cell(row, 0), DIMENSION_SIZE, &(quantity_t){0}, NULL) ||
           pattern_matches("^[-+.,]*\\d[-+.,' \\d]*$", sheet_cell(row, 0));
}

/* The whole, the name and the unit of "latency (us)" or "latency_us"; NULL if it names no unit. The
 * name of the metric or the axis is whole, even if it ends like a unit. */
static GPtrArray *split_heading(const reader_t *reader, const sheet_row_t *header, guint column)
{
    const char *heading = sheet_cell(header, column);
    const char *x = reader->wanted->x;
    GPtrArray *parts = pattern_groups("^([^([]*?) ?[([] *([^])]*?) *[])]", heading);
    if (parts != NULL || strcmp(heading, reader->wanted->metric) == 0 ||
        (x != NULL ? strcmp(heading, x) == 0 : column == 0)) {
        return parts;
    }
    /* "min" is a minimum, and most single letters are names. */
    parts = pattern_groups("^(.*?)(?: in)?(?:^|[ _])(?!min$|bytes?$)(s|[^ _]{2,})$", heading);
    return parts != NULL && units_parse_loose_unit(parts->pdata[2], &(quantity_t){0}) ? parts
                                                                                      : NULL;
}

static bool read_header_unit(reader_t *reader, const sheet_row_t *header, int axis, GError **error)
{
    const GPtrArray *parts = split_heading(reader, header, reader->columns[axis]);
    const char *unit = parts != NULL ? parts->pdata[2] : "%";
    quantity_t one = {1, DIMENSION_NONE};
    if (strcmp(unit, "%") != 0 && !units_parse_loose_unit(unit, &one)) {
        return FAIL_AT(error, header->place,
                       "unknown unit '%s' in the header; write one such as (us), (KiB), (MB/s) "
                       "or for bits (Mb/s)",
                       unit);
    }
    reader->scales[axis] = one.value;
    reader->curve->dimensions[axis] = one.dimension;
    return true;
}

/* By its whole heading, or by its name. -1 if there is none. */
static int find_column(const sheet_row_t *header, const GPtrArray *names, const char *wanted)
{
    int position = names_find(header->cells, wanted);
    return position >= 0 ? position : names_find(names, names_respell(names, wanted));
}

static bool read_header(reader_t *reader, const sheet_row_t *header, GError **error)
{
    const curve_names_t *wanted = reader->wanted;
    GPtrArray *names = arena_list();
    for (guint i = 0; i < header->filled; i++) {
        const GPtrArray *parts = split_heading(reader, header, i);
        list_add(names, parts != NULL ? parts->pdata[1] : sheet_cell(header, i));
    }
    const char *y_name = wanted->column != NULL ? wanted->column : wanted->metric;
    int x = wanted->x != NULL && strcmp(wanted->x, y_name) != 0
                ? MAX(0, find_column(header, names, wanted->x))
                : 0;
    reader->curve->x_name = names->pdata[x];
    names->pdata[x] = (void *)"";
    int y = wanted->column == NULL && names->len == 2 ? 1 - x : find_column(header, names, y_name);
    if (y < 0 || y == x) {
        g_ptr_array_remove_index(names, (guint)x);
        return FAIL_AT(error, header->place, "there is no column '%s'; name one with 'column': %s",
                       y_name, names_suggest(names, y_name));
    }
    reader->width = header->filled;
    reader->columns[0] = (guint)x;
    reader->columns[1] = (guint)y;
    return read_header_unit(reader, header, 0, error) && read_header_unit(reader, header, 1, error);
}

static bool read_cell(const reader_t *reader, const sheet_row_t *row, int axis, double *value,
                      GError **error)
{
    dimension_t *dimension = &reader->curve->dimensions[axis];
    bool counts = axis == 0 && reader->scales[axis] == 1 &&
                  (*dimension == DIMENSION_SIZE || g_strcmp0(reader->curve->x_name, "bytes") == 0);
    const char *text =
        sheet_number(reader->sheet, row, reader->columns[axis], counts ? SHEET_COUNTS : SHEET_ANY);
    quantity_t quantity;
    if (!units_parse(pattern_replace("%$", text, ""), *dimension, &quantity, error)) {
        return false;
    }
    if (quantity.dimension != DIMENSION_NONE && *dimension != DIMENSION_NONE &&
        quantity.dimension != *dimension) {
        return FAIL(error, "'%s' is %s; give %s, like the rest of its column", text,
                    units_describe(quantity.dimension), units_describe(*dimension));
    }
    *dimension = quantity.dimension != DIMENSION_NONE ? quantity.dimension : *dimension;
    *value = quantity.value * (quantity.dimension == DIMENSION_NONE ? reader->scales[axis] : 1);
    return isfinite(*value) || FAIL(error, "'%s' cannot be drawn; give a finite number", text);
}

static bool read_row(const reader_t *reader, const sheet_row_t *row, GError **error)
{
    if (!sheet_has_width(row, reader->width)) {
        return FAIL_AT(error, row->place, "this row has %s; give %s",
                       text_count(row->filled, "value"),
                       reader->width == 2 ? "two, x and y, or a header that names every column"
                                          : "one for each column of the header");
    }
    if (reader->width > 2 && *sheet_cell(row, reader->columns[1]) == '\0') {
        return true; /* only other columns have a value at this x */
    }
    point_t *point = ARENA_NEW(point_t);
    list_add(reader->curve->points, point);
    return (read_cell(reader, row, 0, &point->x, error) &&
            read_cell(reader, row, 1, &point->y, error)) ||
           FAIL_WITHIN(error, row->place, NULL);
}

/* Titles may come first: the header is the last row before the data that is as wide as they are.
 * Failing that it is such a comment, as gnuplot's users write it, if that ends with a unit. */
static const sheet_row_t *find_header(const reader_t *reader, const GPtrArray *preamble,
                                      const sheet_row_t *first)
{
    const sheet_row_t *header = NULL;
    const sheet_row_t *comment = NULL;
    LIST_FOR_EACH (const sheet_row_t, row, preamble) {
        if (row->filled < 2 || !sheet_has_width(first, row->filled)) {
            continue;
        }
        bool is_prose = pattern_matches("^[^([]* [^([]*$", sheet_cell(row, row->filled - 1));
        const GPtrArray *last = is_prose ? NULL : split_heading(reader, row, row->filled - 1);
        if (!row->is_comment) {
            header = row;
        } else if (last != NULL && units_parse_loose_unit(last->pdata[2], &(quantity_t){0})) {
            comment = row;
        }
    }
    return header != NULL ? header : comment;
}

curve_t *curve_parse(const char *text, const char *file, const curve_names_t *wanted,
                     GError **error)
{
    reader_t reader = {sheet_read(text, file), wanted, 2, {0, 1}, {1, 1}, ARENA_NEW(curve_t)};
    GPtrArray *preamble = arena_list();
    GPtrArray *data = arena_list();
    *reader.curve = (curve_t){.points = arena_list()};
    LIST_FOR_EACH (const sheet_row_t, row, reader.sheet->rows) {
        if (data->len == 0 && (row->is_comment || !is_data(row))) {
            list_add(preamble, row);
        } else if (!row->is_comment) {
            list_add(data, row);
        }
    }
    const sheet_row_t *header =
        data->len > 0 ? find_header(&reader, preamble, data->pdata[0]) : NULL;
    if (header != NULL && !read_header(&reader, header, error)) {
        return NULL;
    }
    LIST_FOR_EACH (const sheet_row_t, row, data) {
        if (!read_row(&reader, row, error)) {
            return NULL;
        }
    }
    if (reader.curve->points->len == 0) {
        return FAIL_NULL(error, (place_t){file, 1}, "there are no points; give rows of x and y");
    }
    if (header == NULL && wanted->column != NULL) {
        return FAIL_NULL(error, (place_t){file, 1}, "no header names a column '%s'; add one",
                         wanted->column);
    }
    if (header != NULL && wanted->column == NULL) {
        reader.curve->note = sheet_describe_skipped(header, reader.columns[0], reader.columns[1]);
    }
    return reader.curve;
}

curve_t *curve_load(const yaml_t *spec, const char *beside, const char *x, const char *metric,
                    GError **error)
{
    const char *file = "";
    curve_names_t wanted = {x, NULL, metric};
    if (!yaml_read_text(spec, "file", &file, error) ||
        !yaml_read_text(spec, "column", &wanted.column, error)) {
        return NULL;
    }
    const char *path = source_path_beside(beside, file);
    const char *shipped = path_join(install_path(SHIPPED_FOLDER), file);
    place_t place = yaml_get(spec, "file")->place;
    if (!source_exists(path) && strchr(file, '/') == NULL) {
        const char *nearest =
            names_nearest(folder_list(install_path(SHIPPED_FOLDER), ".csv"), file);
        if (source_exists(shipped)) {
            path = shipped;
        } else if (nearest != NULL) {
            return FAIL_NULL(error, place, "no such file '%s'; did you mean the shipped '%s'?",
                             path, nearest);
        }
    }
    const char *text = source_read(path, place, error);
    return text != NULL ? curve_parse(text, path, &wanted, error) : NULL;
}

int point_compare_x(const void *a, const void *b)
{
    return compare_numbers((*(const point_t *const *)a)->x, (*(const point_t *const *)b)->x);
}

guint points_gather_alike(const GPtrArray *points, guint first, double *ys)
{
    point_t *const *alike = (point_t *const *)points->pdata + first;
    guint count = 0;
    for (; first + count < points->len && alike[count]->x == alike[0]->x; count++) {
        ys[count] = alike[count]->y;
    }
    return count;
}
