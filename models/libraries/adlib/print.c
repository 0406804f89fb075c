/* Printing: each array is remapped to the first member of the active group, which formats it. */
#include "models/libraries/adlib/block_schedule.h"
#include "models/libraries/adlib/loops.h"
#include "models/libraries/adlib/rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum field_kind {
    FIELD_TEXT,
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_INDEX,
    FIELD_NEWLINE
} field_kind_t;

typedef struct field {
    field_kind_t kind;
    char *text; /* or a conversion for printf */
    int number; /* of the array or the dimension, or the elements on a line */
} field_t;

typedef struct printout {
    GArray *fields;
    int count;
    adlib_array_t copies[ADLIB_MOST_DIMENSIONS];
} printout_t;

static bool ends_line(const cursor_t *cursor, long printed, int every)
{
    const adlib_array_t *array = cursor->array;
    int at_end = 0; /* of so many of the last dimensions */
    while (at_end < array->rank && cursor->indices[array->rank - 1 - at_end].left == 1) {
        at_end++;
    }
    return at_end == array->rank || (every > 0 ? printed % every == 0 : at_end > 0);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* read_field() has checked them */
static void print_field(const printout_t *printout, const field_t *field, const cursor_t *cursor,
                        long printed, GString *text)
{
    if (field->kind == FIELD_TEXT) {
        g_string_append(text, field->text);
    } else if (field->kind == FIELD_INDEX) {
        g_string_append_printf(text, field->text, cursor->indices[field->number].global);
    } else if (field->kind == FIELD_NEWLINE) {
        g_string_append(text, ends_line(cursor, printed, field->number) ? "\n" : "");
    } else {
        const adlib_array_t *array = &printout->copies[field->number];
        number_t number = number_load(array->type, cursor_element(cursor, array));
        if (field->kind == FIELD_REAL) {
            g_string_append_printf(text, field->text, number_as_real(array->type, number));
        } else {
            g_string_append_printf(text, field->text, number.integer);
        }
    }
}
#pragma GCC diagnostic pop

static void run_printout(void *part)
{
    const printout_t *printout = part;
    long printed = 0;
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_ELEMENT(cursor, &printout->copies[0])
    {
        printed++;
        for (guint i = 0; i < printout->fields->len; i++) {
            print_field(printout, &g_array_index(printout->fields, field_t, i), &cursor, printed,
                        text);
        }
        if (text->len >= BUFSIZ) {
            runtime_print(text->str);
            g_string_truncate(text, 0);
        }
    }
    runtime_print(text->str);
}

static void free_printout(void *part)
{
    printout_t *printout = part;
    for (guint i = 0; i < printout->fields->len; i++) {
        g_free(g_array_index(printout->fields, field_t, i).text);
    }
    for (int i = 0; i < printout->count; i++) {
        adlib_free(printout->copies[i]);
    }
    g_array_unref(printout->fields);
    g_free(printout);
}

static field_t field_for_array(const printout_t *printout, int number, const char *options,
                               char letter)
{
    DEMAND(number < printout->count, "format has more conversions than there are arrays (%d)",
           printout->count);
    adlib_type_t type = printout->copies[number].type;
    bool is_real = strchr("aefg", g_ascii_tolower(letter)) != NULL;
    DEMAND(type < 0 && (is_real || !element_is_real(type)),
           "format has %%%c for array %d, which is of %s", letter, number, element_name(type));
    return (field_t){is_real ? FIELD_REAL : FIELD_INTEGER,
                     g_strdup_printf("%%%s%s%c", options, is_real ? "" : "l", letter), number};
}

/* Moves `format` past the field. */
static field_t read_field(const printout_t *printout, const char **format, int *arrays_used)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "%%|[^%]+|%([-+ #0]*\\d{0,3}(?:\\.\\d{0,3})?)(?:[hl]{0,2}([diouxXaAeEfFgG])|R(\\d)|N)",
        G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    DEMAND(g_regex_match(pattern, *format, 0, &match),
           "format has '%.6s'; give a conversion for a number, %%R0 for an index, %%N or %%%%",
           *format);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    int part_count = g_match_info_get_match_count(match);
    *format += strlen(parts[0]);
    if (part_count == 1) {
        return (field_t){FIELD_TEXT, g_strdup(parts[0] + (parts[0][0] == '%')), 0};
    }
    if (part_count == 2) {
        return (field_t){FIELD_NEWLINE, NULL, (int)strtol(parts[1], NULL, 10)};
    }
    if (part_count == 3) {
        return field_for_array(printout, (*arrays_used)++, parts[1], parts[2][0]);
    }
    int dimension = parts[3][0] - '0';
    DEMAND(dimension < printout->copies[0].rank, "format has %%R%d, but the arrays have rank %d",
           dimension, printout->copies[0].rank);
    return (field_t){FIELD_INDEX, g_strdup_printf("%%%sld", parts[1]), dimension};
}

static adlib_array_t copy_on_root(plan_t *plan, const adlib_array_t *array)
{
    adlib_range_t ranges[ADLIB_MOST_DIMENSIONS];
    for (int d = 0; d < array->rank; d++) {
        ranges[d] = adlib_collapsed(array->ranges[d].extent);
    }
    adlib_array_t copy =
        adlib_array(array->type, team_of_member(&library_self()->active, 0), array->rank, ranges);
    block_schedule_add_remap(block_schedule_new(plan, array->type), &copy, array);
    return copy;
}

adlib_schedule_t *adlib_print_schedule(const char *format, int count, const adlib_array_t *arrays)
{
    ADLIB_ENTER();
    static const char *const names[ADLIB_MOST_DIMENSIONS] = {
        "array 0", "array 1", "array 2", "array 3", "array 4", "array 5", "array 6"};
    plan_t *plan = plan_begin("print");
    DEMAND_POINTER(format);
    DEMAND_POINTER(arrays);
    DEMAND(count >= 1 && count <= ADLIB_MOST_DIMENSIONS, "count is %d; give 1 to %d", count,
           ADLIB_MOST_DIMENSIONS);
    printout_t *printout = g_new(printout_t, 1);
    *printout = (printout_t){.fields = g_array_new(FALSE, FALSE, sizeof(field_t)), .count = count};
    for (int i = 0; i < count; i++) {
        plan_take_array(plan, &arrays[i], names[i]);
        demand_same_shape(&arrays[i], names[i], &arrays[0], names[0]);
        printout->copies[i] = copy_on_root(plan, &arrays[i]);
    }
    for (int arrays_used = 0; *format != '\0';) {
        field_t field = read_field(printout, &format, &arrays_used);
        g_array_append_val(printout->fields, field);
    }
    plan_add(plan, run_printout, free_printout, printout);
    return plan_end(plan);
}

void adlib_print(const char *format, int count, const adlib_array_t *arrays)
{
    ADLIB_ENTER();
    plan_run_once(adlib_print_schedule(format, count, arrays));
}

void adlib_printf(const char *format, ...)
{
    ADLIB_ENTER();
    DEMAND_POINTER(format);
    if (team_member(&library_self()->active, library_self()->rank) == 0) {
        va_list args;
        va_start(args, format);
        vprintf(format, args); /* NOLINT(clang-analyzer-valist.Uninitialized): it is set */
        va_end(args);
    }
}
