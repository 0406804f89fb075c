/* A plain table of sizes and times, or sizes and rates, as a script or a spreadsheet saves it. */
#include "reports/sheet.h"
#include "runner/calibrate/table.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

#define EXAMPLE "'bytes,latency (us)'"

/* The least time in a column without a unit tells seconds from microseconds, unless it is between
 * these. */
#define MOST_IN_SECONDS 1e-3
#define LEAST_IN_MICROSECONDS 0.05

typedef struct column_use {
    guint position;
    quantity_t unit; /* of no dimension if the header names none */
    const char *heading;
} column_use_t;

typedef struct reader {
    table_t *table;
    const sheet_t *sheet;
    column_use_t size, value;
    bool is_round_trip, lacks_unit;
} reader_t;

/* From the last word of "latency (us)", "time_us" or "MB/s". */
static quantity_t unit_in(const char *name)
{
    g_auto(GStrv) words = g_strsplit_set(name, " _()[]", -1);
    quantity_t unit = {1, DIMENSION_NONE};
    for (char **word = words; *word != NULL; word++) {
        /* "min" is a minimum, and single letters are mostly names. */
        if (!pattern_matches("^(min|[dfhmw])$", *word)) {
            units_parse_loose_unit(*word, &unit);
        }
    }
    return unit;
}

/* The first column whose name has the pattern, and that has a mean if some do. */
static bool find_column(const GPtrArray *names, const char *pattern, guint skipped,
                        column_use_t *use)
{
    bool is_found = false;
    for (guint i = 0; i < names->len; i++) {
        if (i != skipped && pattern_matches(pattern, names->pdata[i]) &&
            (!is_found || pattern_matches("avg|mean|median", names->pdata[i]))) {
            *use = (column_use_t){i, unit_in(names->pdata[i]), names->pdata[i]};
            is_found = true;
        }
    }
    return is_found;
}

static bool read_header(reader_t *reader, const GPtrArray *names)
{
    column_use_t size;
    column_use_t value;
    if (!find_column(names, "size|length|^(\\w*[ _(])?bytes?\\)?$|^n$", G_MAXUINT, &size)) {
        return false;
    }
    if (find_column(names, "time|lat|rtt|round|(^|[ _([])([num\xc2\xb5]?s|\\w*sec\\w*)[])]?$|^t$",
                    size.position, &value)) {
        reader->table->op = OP_PINGPONG;
        reader->is_round_trip = pattern_matches("rtt|round", names->pdata[value.position]);
    } else if (find_column(names, "bandwidth|bw|throughput|/s|bps", size.position, &value)) {
        reader->table->op = OP_STREAM;
    } else {
        return false;
    }
    reader->size = size;
    reader->value = value;
    return true;
}

static bool read_cell(const reader_t *reader, const sheet_row_t *row, const column_use_t *use,
                      quantity_t *quantity, GError **error)
{
    bool is_size = use == &reader->size;
    const char *text =
        sheet_number(reader->sheet, row, use->position,
                     is_size && use->unit.value == 1 ? SHEET_COUNTS : SHEET_MEASUREMENTS);
    /* Taken for no unit at all, "kb" would make the sizes bytes. */
    const GPtrArray *unclear = pattern_groups("[ _([]([kmg](b|bps|b/s)?)[])]?$", use->heading);
    if (use->unit.dimension == DIMENSION_NONE && unclear != NULL) {
        text = arena_printf("%s %s", text, (const char *)unclear->pdata[1]);
    }
    if (!units_parse(text, is_size ? DIMENSION_SIZE : DIMENSION_TIME, quantity, error)) {
        return false;
    }
    if (quantity->dimension == DIMENSION_NONE) {
        *quantity = (quantity_t){quantity->value * use->unit.value, use->unit.dimension};
    }
    return true;
}

static bool read_row(reader_t *reader, const sheet_row_t *row, GError **error)
{
    place_t place = row->place;
    quantity_t size;
    quantity_t value;
    if (!read_cell(reader, row, &reader->size, &size, error) ||
        !read_cell(reader, row, &reader->value, &value, error)) {
        return FAIL_WITHIN(error, place, "a row needs a size and a time");
    }
    if (value.dimension == DIMENSION_BANDWIDTH) {
        reader->table->op = OP_STREAM;
    } else if (table_has_rates(reader->table) ||
               (value.dimension != DIMENSION_TIME && value.dimension != DIMENSION_NONE)) {
        return FAIL_AT(error, place,
                       "give the unit in the header, as in " EXAMPLE
                       " or 'bytes,bandwidth (MB/s)'");
    }
    if (!(value.value > 0) || size.value < 0) {
        return FAIL_AT(error, place,
                       "a measurement must be above zero; correct or remove this row");
    }
    reader->lacks_unit = reader->lacks_unit || value.dimension == DIMENSION_NONE;
    table_add_row(reader->table, size.value, value.value / (reader->is_round_trip ? 2 : 1));
    return true;
}

static bool guess_unit(const table_t *table, GPtrArray *notes, GError **error)
{
    double least = INFINITY;
    LIST_FOR_EACH (const point_t, point, table->points) {
        least = MIN(least, point->y);
    }
    if (least > MOST_IN_SECONDS && least < LEAST_IN_MICROSECONDS) {
        return FAIL_AT(error, table->place,
                       "times from %g up could be in any unit; name it in a header, as in " EXAMPLE,
                       least);
    }
    LIST_FOR_EACH (point_t, point, table->points) {
        point->y *= least > MOST_IN_SECONDS ? 1e-6 : 1;
    }
    list_add(notes,
             arena_printf("%s: its times have no unit, and are taken as one way and in %s; a "
                          "header such as " EXAMPLE " settles that",
                          table->place.file, least > MOST_IN_SECONDS ? "microseconds" : "seconds"));
    return true;
}

/* A title may start with a digit too, but once the rows have begun none is passed over. */
static bool is_data(const reader_t *reader, const sheet_row_t *row)
{
    return !row->is_comment &&
           pattern_matches(reader->table->points->len > 0
                               ? "^[-+]?\\d"
                               : "^[-+]?\\d[\\d.,' ]*(e\\+?\\d+)?\\s*([kmg]?i?b(ytes?)?)?$",
                           sheet_cell(row, reader->size.position));
}

bool table_read_columns(const char *text, table_t *table, GPtrArray *notes, GError **error)
{
    reader_t reader = {.table = table,
                       .sheet = sheet_read(text, table->place.file),
                       .size = {0, {1, DIMENSION_NONE}, ""},
                       .value = {1, {1, DIMENSION_NONE}, ""}};
    GPtrArray *skipped = arena_list();
    table->place.line = 0;
    LIST_FOR_EACH (const sheet_row_t, row, reader.sheet->rows) {
        const char *note = sheet_describe_skipped(row, reader.size.position, reader.value.position);
        if (is_data(&reader, row)) {
            table->place.line = table->place.line > 0 ? table->place.line : row->place.line;
            if (!read_row(&reader, row, error)) {
                return false;
            }
        } else if (table->points->len == 0 && read_header(&reader, row->cells)) {
            g_ptr_array_set_size(skipped, 0); /* they were titles */
        } else if (note != NULL) {
            list_add(skipped, note);
        }
    }
    g_ptr_array_extend(notes, skipped, NULL, NULL);
    if (table->points->len == 0) {
        return FAIL_AT(
            error, table->place,
            "found no measurements; give the output of an OSU or Intel MPI benchmark or of "
            "NetPIPE, or a table under a header such as " EXAMPLE);
    }
    return !reader.lacks_unit || guess_unit(table, notes, error);
}
