#include "support/commas.h"

#include "support/arena.h"
#include "support/pattern.h"

#include <string.h>

#define THOUSANDS "^\\d{3}(?!\\d)"

static const yaml_t *item_at(const yaml_t *list, guint position)
{
    return list->items->pdata[position];
}

static bool is_power_of_two(const char *text)
{
    guint64 number = 0;
    return g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &number, NULL) &&
           (number & (number - 1)) == 0;
}

/* Whether a bare comma between two digits comes before that item. */
static bool may_continue(const yaml_t *list, guint position)
{
    const char *before = item_at(list, position - 1)->text;
    const yaml_t *item = item_at(list, position);
    return item->is_crowded && g_ascii_isdigit(*item->text) &&
           pattern_matches("^[-+x\xc3\x97]?\\d+$", before);
}

/* As 65,536 and 4,194,304 do, from the item before that one. */
static bool starts_power_of_two(const yaml_t *list, guint position)
{
    const char *digits = item_at(list, position - 1)->text;
    for (guint i = position; i < MIN(list->items->len, position + 4) && may_continue(list, i) &&
                             pattern_matches(THOUSANDS, item_at(list, i)->text);
         i++) {
        digits = arena_printf("%s%s", digits, item_at(list, i)->text);
        if (is_power_of_two(digits)) {
            return true;
        }
    }
    return false;
}

/* Where no comma has a space after it, as in [8,16,32], only the values can give a doubt. */
static bool looks_like_one_value(const yaml_t *list, guint position)
{
    const char *before = item_at(list, position - 1)->text;
    const char *text = item_at(list, position)->text;
    bool has_unit = pattern_matches("^\\d+ *[^\\d.]", text) && !pattern_matches("^\\d+x\\d", text);
    if (pattern_matches("^[x\xc3\x97]", before) || pattern_matches("^0\\d|^\\d+x$", text) ||
        starts_power_of_two(list, position)) {
        return true;
    }
    if (list->items->len == 2) {
        return has_unit || (pattern_matches(THOUSANDS, text) && strlen(before) <= 3 &&
                            *before != '0' && !(is_power_of_two(before) && is_power_of_two(text)));
    }
    return has_unit && position > 1 &&
           pattern_matches("^\\d.*\\D$", item_at(list, position - 2)->text);
}

bool commas_check_list(const yaml_t *list, GError **error)
{
    bool has_spaces = false;
    for (guint i = 1; i < list->items->len; i++) {
        const yaml_t *item = item_at(list, i);
        has_spaces = has_spaces || (!item->is_crowded && item->kind == YAML_SCALAR &&
                                    item->place.line == item_at(list, i - 1)->place.line);
    }
    for (guint i = 1; i < list->items->len; i++) {
        if (!may_continue(list, i) || !(has_spaces || looks_like_one_value(list, i))) {
            continue;
        }
        const char *before = item_at(list, i - 1)->text;
        const char *text = item_at(list, i)->text;
        bool is_thousands = pattern_matches(THOUSANDS, text) && pattern_matches("^[1-9]", before);
        return FAIL_AT(
            error, item_at(list, i)->place,
            "'%s,%s' may be one value or two; write '%s%s%s' for one, or '%s, %s' for two", before,
            text, before, is_thousands ? "" : ".", text, before, text);
    }
    return true;
}
