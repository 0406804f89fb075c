#include "config/table/sheet.h"

#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <string.h>

#define STARTS_WITH_NUMBER "^[-+]?[.,]?[0-9]"

/* A number with a decimal point, or with commas that can only stand between thousands; and the
 * reverse. */
#define IN_POINT_STYLE "^[-+]?(\\d*+\\.\\d++|[1-9]\\d{0,2}(,\\d{3})+(\\.\\d++|,\\d{3}))(?![\\d.,])"
#define IN_COMMA_STYLE "^[-+]?(\\d*+,\\d++|[1-9]\\d{0,2}(\\.\\d{3})+(,\\d++|\\.\\d{3}))(?![\\d.,])"

enum {
    MARK_POINT = 1,
    MARK_COMMA = 2
};

/* East Asian keyboards type a second copy of ASCII. */
enum {
    FIRST_WIDE_LETTER = 0xff01,
    LAST_WIDE_LETTER = 0xff5e
};

/* That of the last line with two numbers, since titles and comments come first. */
static char find_separator(char **lines)
{
    for (guint i = g_strv_length(lines); i-- > 0;) {
        if (pattern_matches("^[\\s\"';,]*+[-+x]?\\.?\\d[\\d.]*+\\D++\\d", lines[i])) {
            const char *line = arena_take(g_strstrip(g_strdup(lines[i])));
            const char *found = strpbrk(line, ";\t");
            return (char)(found != NULL ? *found : strchr(line, ',') != NULL ? ',' : ' ');
        }
    }
    return ',';
}

/* If spaces are the separators, a unit in brackets stays with its name. */
static GPtrArray *split_line(const char *line, char separator)
{
    GPtrArray *cells = arena_list();
    g_autoptr(GString) cell = g_string_new("");
    bool is_quoted = false;
    for (const char *at = line; true; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool ends = *at == '\0' || (*at == separator && !is_quoted &&
                                    !(separator == ' ' && at[1] != '\0' && strchr("([ ", at[1])));
        if (ends) {
            list_add(cells, arena_text(g_strstrip(cell->str)));
            g_string_truncate(cell, 0);
        } else if (*at == '"') {
            is_quoted = !is_quoted;
        } else if (letter >= FIRST_WIDE_LETTER && letter <= LAST_WIDE_LETTER) {
            g_string_append_unichar(cell, letter - FIRST_WIDE_LETTER + '!');
        } else {
            g_string_append_unichar(cell, g_unichar_isspace(letter) ? ' ' : letter);
        }
        if (*at == '\0') {
            return cells;
        }
    }
}

const char *sheet_cell(const sheet_row_t *row, guint column)
{
    return column < row->cells->len ? row->cells->pdata[column] : "";
}

bool sheet_has_width(const sheet_row_t *row, guint width)
{
    return row->filled <= width && width <= row->cells->len;
}

static sheet_row_t *read_row(const char *line, char separator, place_t place)
{
    sheet_row_t *row = ARENA_NEW(sheet_row_t);
    GPtrArray *cells = split_line(line + strspn(line, "# "), separator);
    *row = (sheet_row_t){place, cells, cells->len, line[strspn(line, " ")] == '#'};
    while (row->filled > 0 && *sheet_cell(row, row->filled - 1) == '\0') {
        row->filled--;
    }
    return row;
}

/* Empty for a cell that says that there is none. */
static const char *unit_at(const sheet_row_t *row, guint column)
{
    return pattern_replace("^[([]|[])]$|^-+$", sheet_cell(row, column), "");
}

/* "bytes,us" is a header in itself, and what is above it may be a title. */
static bool is_row_of_units(const sheet_row_t *row, const sheet_row_t *names)
{
    bool holds = names->filled >= 2 && !names->is_comment && sheet_has_width(row, names->filled) &&
                 !pattern_matches("^bytes$", sheet_cell(row, 0));
    for (guint i = 0; holds && i < row->filled; i++) {
        const char *unit = unit_at(row, i);
        holds = !pattern_matches(STARTS_WITH_NUMBER, sheet_cell(names, i)) &&
                (*unit == '\0' || *unit == '%' || units_parse_loose_unit(unit, &(quantity_t){0}));
    }
    return holds;
}

static void join_units(const sheet_row_t *row, const sheet_row_t *names)
{
    for (guint i = 0; i < row->filled; i++) {
        if (*unit_at(row, i) != '\0' && strpbrk(sheet_cell(names, i), "([") == NULL) {
            names->cells->pdata[i] =
                (void *)arena_printf("%s (%s)", sheet_cell(names, i), unit_at(row, i));
        }
    }
}

static const char *without_spaces(const char *number)
{
    return pattern_replace("(?<=\\d)[ '](?=\\d{3})", number, "");
}

/* Such as 1,024 or 1.024. */
static bool could_be_either(const char *number)
{
    return pattern_matches("^[-+]?[1-9]\\d{0,2}[.,]\\d{3}(?![\\d.,e])", number);
}

/* The decimal mark that a number has or implies; 0 if it does not tell. */
static guint8 mark_shown(const char *number)
{
    if (could_be_either(number)) {
        return 0;
    }
    if (pattern_matches(IN_POINT_STYLE, number)) {
        return MARK_POINT;
    }
    return pattern_matches(IN_COMMA_STYLE, number) ? MARK_COMMA : 0;
}

static void note_marks(sheet_t *sheet, const sheet_row_t *row)
{
    while (sheet->marks->len < row->filled) {
        g_byte_array_append(sheet->marks, &(guint8){0}, 1);
    }
    for (guint i = 0; i < row->filled; i++) {
        sheet->marks->data[i] |= mark_shown(without_spaces(sheet_cell(row, i)));
    }
}

const sheet_t *sheet_read(const char *text, const char *file)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    sheet_t *sheet = ARENA_MAKE(sheet_t, find_separator(lines), arena_list(), g_byte_array_new());
    const sheet_row_t *above = NULL;
    for (int i = 0; lines[i] != NULL; i++) {
        const sheet_row_t *row = read_row(lines[i], sheet->separator, (place_t){file, i + 1});
        if (row->filled > 0 && above != NULL && is_row_of_units(row, above)) {
            join_units(row, above);
        } else if (row->filled > 0) {
            list_add(sheet->rows, row);
        }
        /* A title's "v5.6" or a date says nothing of how numbers are written. */
        if (!row->is_comment && pattern_matches(STARTS_WITH_NUMBER, sheet_cell(row, 0))) {
            note_marks(sheet, row);
        }
        above = row;
    }
    return sheet;
}

/* For a number that could be either: its column decides, or else the others. 0 if nothing does. */
static guint8 guess_mark(const sheet_t *sheet, guint column, bool has_comma,
                         sheet_content_t content)
{
    guint8 own = column < sheet->marks->len ? sheet->marks->data[column] : 0;
    guint8 all = 0;
    for (guint i = 0; i < sheet->marks->len; i++) {
        all |= sheet->marks->data[i];
    }
    if (own == 0 && content == SHEET_COUNTS && has_comma) {
        return MARK_POINT;
    }
    if (all != 0) {
        return own != 0 ? own : all;
    }
    if (has_comma) {
        return content == SHEET_MEASUREMENTS && sheet->separator == ';' ? MARK_COMMA : 0;
    }
    return content == SHEET_COUNTS && sheet->separator == ';' ? MARK_COMMA : MARK_POINT;
}

const char *sheet_number(const sheet_t *sheet, const sheet_row_t *row, guint column,
                         sheet_content_t content)
{
    const char *number = without_spaces(sheet_cell(row, column));
    guint8 mark = could_be_either(number)
                      ? guess_mark(sheet, column, strchr(number, ',') != NULL, content)
                      : mark_shown(number);
    if (mark == MARK_COMMA) {
        return pattern_replace(",", pattern_replace("\\.", number, ""), ".");
    }
    return mark == MARK_POINT ? pattern_replace(",", number, "") : number;
}

const char *sheet_describe_skipped(const sheet_row_t *row, guint x, guint y)
{
    return !row->is_comment &&
                   pattern_matches("^[-+]?[\\d.,]+(e[-+]?\\d+)? ?\\pL*$", sheet_cell(row, y))
               ? arena_printf("%sskipped this row, since '%s' is not a number",
                              place_prefix(row->place), sheet_cell(row, x))
               : NULL;
}
