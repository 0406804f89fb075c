#include "tools/orrery/run/printed_number.h"

#include "support/arena.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

/* A minus after a word or a number is a hyphen. D is Fortran's exponent, but not in "2d12h", and
 * Fortran leaves the letter out before three digits. */
#define SIGN "(?:(?<![\\w.-])[-+])?"
#define EXPONENT "(?:e[-+]?\\d+|d[-+]?\\d++(?![a-z]))?"
#define BARE_EXPONENT "\\d\\.\\d+[-+]\\d{3}(?![\\d.])"
#define NUMBER SIGN "(?:" BARE_EXPONENT "|(?:\\d+(?:[.,']\\d+)*\\.?|\\.\\d+)" EXPONENT ")"

/* A lone comma may be a decimal one, or part two values. */
#define IN_THOUSANDS                                                                               \
    "^[-+]?[1-9]\\d{0,2}((,\\d{3}){2,}|,\\d{3}(?=\\.)|('\\d{3})+)(\\.\\d*)?([ed].*)?$"
#define AMBIGUOUS                                                                                  \
    "^[-+]?(\\d+,\\d+|\\d+(\\.\\d{3})+,\\d+|\\d{1,2}(,\\d\\d)+,\\d{3}(\\.\\d*)?)([ed].*)?$"

enum {
    CONTEXT_BYTES = 64
};

/* The text round the group, which is from `start` to `end` in it. */
typedef struct excerpt {
    char *text;
    int start, end;
} excerpt_t;

static void blank_outside_group(const excerpt_t *excerpt, char separator)
{
    for (int at = 0; excerpt->text[at] != '\0'; at++) {
        if (excerpt->text[at] == separator && (at < excerpt->start || at >= excerpt->end)) {
            excerpt->text[at] = ' ';
        }
    }
}

/* The number that overlaps the group; NULL if there is none, or the group has more than that. */
static const char *find_number(const excerpt_t *excerpt)
{
    static GRegex *regex;
    regex = regex != NULL ? regex : g_regex_new(NUMBER, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    g_regex_match(regex, excerpt->text, 0, &match);
    while (g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end) &&
           end <= excerpt->start + (int)strspn(excerpt->text + excerpt->start, " \t")) {
        g_match_info_next(match, NULL);
    }
    if (!g_match_info_matches(match) || start >= excerpt->end ||
        start > excerpt->start + (int)strspn(excerpt->text + excerpt->start, " \t+-") ||
        excerpt->end > end + (int)strspn(excerpt->text + end, " \t\r\n.,")) {
        return NULL;
    }
    /* A minus that the group caught is a sign wherever it stands. */
    start -= start > excerpt->start && excerpt->text[start - 1] == '-';
    return arena_take(g_strndup(excerpt->text + start, (size_t)(end - start)));
}

bool printed_number_read(const char *output, int start, int end, const char *pattern, double *value,
                         GError **error)
{
    int first = MAX(0, start - CONTEXT_BYTES);
    g_autofree char *text = g_strndup(output + first, (size_t)(end - first) + CONTEXT_BYTES);
    excerpt_t excerpt = {text, start - first, end - first};
    if (pattern_matches(",\\((?!\\?)|\\),", pattern)) {
        blank_outside_group(&excerpt, ',');
    }
    if (pattern_matches("\\\\\\.\\((?!\\?)|\\)\\\\\\.", pattern)) {
        blank_outside_group(&excerpt, '.');
    }
    if (pattern_matches("-\\((?!\\?)|\\)-", pattern)) {
        blank_outside_group(&excerpt, '-');
    }
    const char *number = find_number(&excerpt);
    if (number != NULL && pattern_matches(IN_THOUSANDS, number)) {
        number = pattern_replace("[,']", number, "");
    } else if (number != NULL &&
               (pattern_matches(AMBIGUOUS, number) || pattern_matches(BARE_EXPONENT, number))) {
        return FAIL(error,
                    "'%s' may be one number or two. If it is two, put what parts them in the "
                    "pattern, next to the group; if one, have the program print it plainly",
                    number);
    } else if (number != NULL) {
        blank_outside_group(&excerpt, ','); /* those of a list */
        number = find_number(&excerpt);
    }
    if (number != NULL) {
        g_autofree char *plain =
            g_strdelimit(g_strdup(pattern_replace("\\.$", number, "")), "dD", 'e');
        char *rest = NULL;
        *value = g_ascii_strtod(plain, &rest);
        if (*rest == '\0' && isfinite(*value)) {
            return true;
        }
    }
    return FAIL(error, "the pattern's group caught '%s', which is not a number",
                number != NULL ? number
                               : arena_take(g_strndup(output + start, (size_t)(end - start))));
}
