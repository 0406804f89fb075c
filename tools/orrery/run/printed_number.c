#include "tools/orrery/run/printed_number.h"

#include "support/arena.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

/* A minus after a word or a number is a hyphen. D and Q are Fortran's exponents, but not in "2d12h"
 * or "2024Q3". Fortran leaves the letter out before three digits, and may print a blank for +. */
#define SIGN "(?:(?<![\\w.-])[-+])?"
#define EXPONENT "(?:e[-+]?\\d+|(?:d[-+]?|q[-+])\\d++(?![a-z]))?"
#define BARE_EXPONENT "\\d\\.\\d+[-+]\\d{3}(?![\\d.])"
#define BLANK_EXPONENT "\\d*\\.\\d+(?-i:[EDQ]) \\d\\d(?![\\w.])"
#define HEXADECIMAL "0x[\\da-f]+(?:\\.[\\da-f]*)?(?:p[-+]?\\d+)?"
#define DECIMAL "(?:\\d+(?:[.,'_:]\\d+)*\\.?|\\.\\d+)" EXPONENT
#define NUMBER SIGN "(?:" HEXADECIMAL "|" BARE_EXPONENT "|" BLANK_EXPONENT "|" DECIMAL ")"

/* A lone comma may be a decimal one, or part two values. */
#define IN_THOUSANDS                                                                               \
    "^[-+]?[1-9]\\d{0,2}((,\\d{3}){2,}|,\\d{3}(?=\\.)|('\\d{3})+)(\\.\\d*)?([edq].*)?$"
#define AMBIGUOUS                                                                                  \
    "^[-+]?(\\d+,\\d+|\\d+(\\.\\d{3})+,\\d+|\\d{1,2}(,\\d\\d)+,\\d{3}(\\.\\d*)?)([edq].*)?$|[_:]"

enum {
    CONTEXT_BYTES = 64
};

/* The text round the group, which is from `start` to `end` in it. */
typedef struct excerpt {
    char *text;
    int start, end;
} excerpt_t;

/* The ASCII for a typographer's minus or group mark, or the byte itself. Steps over it. */
static char next_plain(const char **at)
{
    static const char *const marks[][2] = {{"\u2212", "-"}, {"\u2013", "-"}, {"\u2019", "'"},
                                           {"\u02bc", "'"}, {"\u00a0", "'"}, {"\u2007", "'"},
                                           {"\u2009", "'"}, {"\u202f", "'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (g_str_has_prefix(*at, marks[i][0])) {
            *at += strlen(marks[i][0]);
            return marks[i][1][0];
        }
    }
    return *(*at)++;
}

static excerpt_t cut_excerpt(const char *output, int start, int end)
{
    excerpt_t excerpt = {arena_alloc((size_t)(end - start) + 2 * (size_t)CONTEXT_BYTES + 1), 0, 0};
    const char *at = output + MAX(0, start - CONTEXT_BYTES);
    for (int length = 0; *at != '\0' && at - output < end + CONTEXT_BYTES; length++) {
        excerpt.start += at - output < start;
        excerpt.end += at - output < end;
        excerpt.text[length] = next_plain(&at);
    }
    return excerpt;
}

static void blank_outside_group(const excerpt_t *excerpt, char separator, bool before, bool after)
{
    for (int at = 0; excerpt->text[at] != '\0'; at++) {
        if (excerpt->text[at] == separator &&
            ((before && at < excerpt->start) || (after && at >= excerpt->end))) {
            excerpt->text[at] = ' ';
        }
    }
}

/* What the pattern has next to its group parts two values. A colon or an underscore often ends a
 * label, so it does that only on its own side. */
static void blank_separators(const excerpt_t *excerpt, const char *pattern)
{
    static const struct {
        const char *before, *after;
        char separator;
        bool is_of_list;
    } separators[] = {{",\\((?!\\?)", "\\),", ',', true},
                      {"\\\\\\.\\((?!\\?)", "\\)\\\\\\.", '.', true},
                      {"-\\((?!\\?)", "\\)-", '-', true},
                      {":((\\\\s| )[*?])?\\((?!\\?)", "\\):", ':', false},
                      {"_\\((?!\\?)", "\\)_", '_', false}};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        bool before = pattern_matches(separators[i].before, pattern);
        bool after = pattern_matches(separators[i].after, pattern);
        bool both = separators[i].is_of_list && (before || after);
        blank_outside_group(excerpt, separators[i].separator, before || both, after || both);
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
    excerpt_t excerpt = cut_excerpt(output, start, end);
    blank_separators(&excerpt, pattern);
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
        blank_outside_group(&excerpt, ',', true, true); /* those of a list */
        number = find_number(&excerpt);
    }
    if (number != NULL) {
        const char *plain = pattern_replace("\\.$", number, "");
        if (!pattern_matches(HEXADECIMAL, plain)) {
            plain = pattern_replace("[edq] ?", plain, "e");
        }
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
