#include "config/params/units.h"

#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

#define KIBI 1024.0

typedef struct unit {
    const char *name;
    double scale;
} unit_t;

static const struct {
    const char *base;
    const char *description;
    const char *example;
    unit_t shown[7]; /* ascending; also offered as remedies */
} dimensions[DIMENSION_COUNT] = {
    [DIMENSION_NONE] = {"", "a plain number", "16", {{"", 1}}},
    [DIMENSION_SIZE] =
        {"B",
         "a size",
         "64KiB",
         {{"B", 1}, {"KiB", KIBI}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}}},
    [DIMENSION_TIME] = {"s",
                        "a time",
                        "2.5us",
                        {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}}},
    [DIMENSION_BANDWIDTH] =
        {"B/s",
         "a bandwidth",
         "340MB/s",
         {{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}, {"TB/s", 1e12}}},
    [DIMENSION_SPEED] =
        {"flop/s",
         "a speed",
         "600Mflop/s",
         {{"flop/s", 1}, {"kflop/s", 1e3}, {"Mflop/s", 1e6}, {"Gflop/s", 1e9}, {"Tflop/s", 1e12}}},
    [DIMENSION_RATE] = {"1/s",
                        "a rate",
                        "2M/s",
                        {{"/s", 1}, {"k/s", 1e3}, {"M/s", 1e6}, {"G/s", 1e9}}},
    [DIMENSION_FACTOR] = {"", "a factor", "x2", {{"", 1}}},
};

/* "m" is SimGrid's minute. */
static const unit_t times[] = {{"ps", 1e-12},  {"ns", 1e-9}, {"nsec", 1e-9}, {"us", 1e-6},
                               {"usec", 1e-6}, {"ms", 1e-3}, {"msec", 1e-3}, {"s", 1},
                               {"sec", 1},     {"m", 60},    {"min", 60},    {"h", 3600},
                               {"d", 86400},   {"w", 604800}};

static const unit_t prefixes[] = {
    {"", 1},        {"k", 1e3},     {"K", 1e3},     {"M", 1e6},     {"G", 1e9},     {"T", 1e12},
    {"P", 1e15},    {"E", 1e18},    {"Z", 1e21},    {"Y", 1e24},    {"Ki", KIBI},   {"ki", KIBI},
    {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}, {"kilo", 1e3},
    {"mega", 1e6},  {"giga", 1e9},  {"tera", 1e12}, {"peta", 1e15}, {"exa", 1e18}};

/* Case matters, since Gb/s is not GB/s. */
static const struct {
    unit_t unit;
    dimension_t dimension;
} prefixed[] = {{{"B", 1}, DIMENSION_SIZE},
                {{"byte", 1}, DIMENSION_SIZE},
                {{"bytes", 1}, DIMENSION_SIZE},
                {{"B/s", 1}, DIMENSION_BANDWIDTH},
                {{"Bps", 1}, DIMENSION_BANDWIDTH},
                {{"B/sec", 1}, DIMENSION_BANDWIDTH},
                {{"b/s", 0.125}, DIMENSION_BANDWIDTH},
                {{"bps", 0.125}, DIMENSION_BANDWIDTH},
                {{"bit/s", 0.125}, DIMENSION_BANDWIDTH},
                {{"f", 1}, DIMENSION_SPEED},
                {{"flop/s", 1}, DIMENSION_SPEED},
                {{"flops", 1}, DIMENSION_SPEED},
                {{"FLOPS", 1}, DIMENSION_SPEED},
                {{"FLOP/s", 1}, DIMENSION_SPEED},
                {{"/s", 1}, DIMENSION_RATE},
                {{"Hz", 1}, DIMENSION_RATE}};

bool units_parse_unit(const char *unit, quantity_t *quantity)
{
    /* The micro sign and the Greek letter look alike, and both get typed. */
    if (g_str_has_prefix(unit, "\xc2\xb5") || g_str_has_prefix(unit, "\xce\xbc")) {
        unit = arena_printf("u%s", unit + 2);
    }
    if (strcmp(unit, "1/s") == 0) {
        unit++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        if (strcmp(unit, times[i].name) == 0) {
            *quantity = (quantity_t){times[i].scale, DIMENSION_TIME};
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        size_t length = strlen(prefixes[i].name);
        for (size_t j = 0; j < G_N_ELEMENTS(prefixed); j++) {
            if (strncmp(unit, prefixes[i].name, length) == 0 &&
                strcmp(unit + length, prefixed[j].unit.name) == 0) {
                *quantity =
                    (quantity_t){prefixes[i].scale * prefixed[j].unit.scale, prefixed[j].dimension};
                return true;
            }
        }
    }
    return false;
}

/* Applied in turn. None guesses whether a lone "b" is for bits or bytes. */
static const char *const respellings[][2] = {{"\\s", ""},
                                             {"^(micro|\xc2\xb5)", "u"},
                                             {"^(p)ico|^(n)ano|^(m)illi", "\\1\\2\\3"},
                                             {"sec(ond)?s?$", "s"},
                                             {"^[pnum]?s$|/s$", "\\L\\0"},
                                             {"^min(ute)?s?$", "min"},
                                             {"^h(ou)?rs?$", "h"},
                                             {"bytes?(?=/|$)|(?<=i)b$", "B"},
                                             {"bits?(?=/)", "bit"},
                                             {"flop(s|s?/s)$", "flop/s"},
                                             {"^([kmgtp])i(?=(?-i)B)", "\\u\\1i"},
                                             {"^[mgtp](?=(?-i)B|bit|flop)", "\\u\\0"}};

bool units_parse_loose_unit(const char *unit, quantity_t *quantity)
{
    for (size_t i = 0; !units_parse_unit(unit, quantity); i++) {
        if (i == G_N_ELEMENTS(respellings)) {
            return false;
        }
        unit = pattern_replace(respellings[i][0], unit, respellings[i][1]);
    }
    return true;
}

static const char *unit_remedy(const char *unit, dimension_t expected)
{
    if (expected == DIMENSION_NONE || expected == DIMENSION_FACTOR) {
        return arena_printf("write %s, such as %s", dimensions[expected].description,
                            dimensions[expected].example);
    }
    char prefix = g_ascii_toupper(unit[0]);
    if (expected == DIMENSION_SIZE && strchr("KMG", prefix) != NULL &&
        (unit[1] == '\0' || g_ascii_strcasecmp(unit + 1, "b") == 0)) {
        return arena_printf("did you mean '%ciB' (powers of 1024) or '%cB' (powers of 1000)?",
                            prefix, prefix == 'K' ? 'k' : prefix);
    }
    if (pattern_matches("^[kmgt]b(/s|ps)", unit)) {
        return arena_printf("did you mean '%cB/s' (bytes) or '%cb/s' (bits)?", prefix, prefix);
    }
    GPtrArray *names = arena_list();
    for (const unit_t *shown = dimensions[expected].shown; shown->name != NULL; shown++) {
        list_add(names, shown->name);
    }
    return names_suggest(names, unit);
}

/* The length of a leading factor mark: x, X or the multiplication sign. */
static size_t factor_mark(const char *text)
{
    return g_ascii_tolower(text[0]) == 'x' ? 1 : g_str_has_prefix(text, "\xc3\x97") ? 2 : 0;
}

/* Decimal only: strtod() alone would also take "nan" and read "0x2" as hexadecimal. */
static const char *read_number(const char *text, double *value)
{
    g_autofree char *digits = g_strndup(text, strspn(text, "+-.0123456789eE"));
    char *end = NULL;
    *value = g_ascii_strtod(digits, &end);
    return text + (end - digits);
}

static const char *skip_spaces(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char_validated(text, -1))) {
        text = g_utf8_next_char(text);
    }
    return text;
}

bool units_parse(const char *text, dimension_t expected, quantity_t *quantity, GError **error)
{
    g_autofree char *copy = g_strdup(skip_spaces(text));
    const char *trimmed = g_strchomp(copy);
    if (g_ascii_strcasecmp(trimmed, "unlimited") == 0) {
        *quantity = (quantity_t){INFINITY, DIMENSION_NONE};
        return true;
    }
    size_t mark = factor_mark(trimmed);
    const char *start = skip_spaces(trimmed + mark);
    double number = 0;
    const char *end = read_number(start, &number);
    const char *unit = skip_spaces(end);
    quantity_t one = {1, mark > 0 ? DIMENSION_FACTOR : DIMENSION_NONE};

    if (end == start || (mark > 0 && *unit != '\0')) {
        return FAIL(error, "'%s' is not %s; write one such as %s", text,
                    dimensions[expected].description, dimensions[expected].example);
    }
    if (g_str_has_prefix(unit, ", ")) {
        return FAIL(error, "'%s' is several values; a list needs brackets, as in [8, 16]", text);
    }
    if (*unit == ',' || *unit == '_' || g_ascii_isdigit(*unit)) {
        return FAIL(error,
                    "'%s' is ambiguous; write numbers with a decimal point and no "
                    "thousands separators",
                    text);
    }
    if (*unit != '\0' && factor_mark(unit) == strlen(unit)) {
        one.dimension = DIMENSION_FACTOR;
    } else if (*unit != '\0' &&
               !(expected == DIMENSION_NONE ? units_parse_unit(unit, &one)
                                            : units_parse_loose_unit(unit, &one))) {
        return FAIL(error, "unknown unit '%s' in '%s'; %s", unit, text,
                    unit_remedy(unit, expected));
    }
    if (!isfinite(number * one.value)) {
        return FAIL(error, "'%s' is too large", text);
    }
    /* Dividing by an exact power of ten makes "3us" the same double as "3e-6". */
    bool fraction = one.dimension == DIMENSION_TIME && one.value < 1;
    *quantity =
        (quantity_t){fraction ? number / round(1 / one.value) : number * one.value, one.dimension};
    return true;
}

bool units_parse_as(const char *text, dimension_t dimension, double *value, GError **error)
{
    quantity_t quantity;
    if (!units_parse(text, dimension, &quantity, error)) {
        return false;
    }
    bool bare = quantity.dimension == DIMENSION_NONE;
    bool needs_no_unit = dimension == DIMENSION_SIZE || dimension == DIMENSION_FACTOR ||
                         quantity.value == 0 || isinf(quantity.value);
    if (quantity.dimension == dimension || (bare && needs_no_unit)) {
        *value = quantity.value;
        return true;
    }
    if (bare) {
        return FAIL(error, "'%s' has no unit; write %s, such as %s", text,
                    dimensions[dimension].description, dimensions[dimension].example);
    }
    return FAIL(error, "'%s' is %s, the wrong unit here; write %s, such as %s", text,
                dimensions[quantity.dimension].description, dimensions[dimension].description,
                dimensions[dimension].example);
}

const char *units_base(dimension_t dimension)
{
    return dimensions[dimension].base;
}

dimension_t units_dimension_of_base(const char *unit)
{
    for (dimension_t dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (strcmp(unit, dimensions[dimension].base) == 0) {
            return dimension;
        }
    }
    return DIMENSION_NONE;
}

const char *units_describe(dimension_t dimension)
{
    return dimensions[dimension].description;
}

const char *units_plain(double value)
{
    if (isinf(value)) {
        return "unlimited";
    }
    /* Twelve digits hide the rounding noise of long sums; whole numbers stay whole. */
    return value == rint(value) && fabs(value) < 1e18 ? arena_printf("%.0f", value + 0.0)
                                                      : arena_printf("%.12g", value);
}

const char *units_exact(quantity_t quantity)
{
    const char *number = units_plain(quantity.value);
    if (quantity.dimension == DIMENSION_FACTOR) {
        return arena_printf("x%s", number);
    }
    const char *unit = quantity.dimension == DIMENSION_RATE ? "/s" : units_base(quantity.dimension);
    return isinf(quantity.value) ? number : arena_printf("%s%s", number, unit);
}

const char *units_fitting(quantity_t quantity, double *scale)
{
    const unit_t *unit = dimensions[quantity.dimension].shown;
    double size = quantity.value == 0 ? 1 : fabs(quantity.value);
    /* The margin moves up a value that would be printed as 1000. */
    while (unit[1].name != NULL && size >= unit[1].scale * 0.99995) {
        unit++;
    }
    *scale = unit->scale;
    return unit->name;
}

const char *units_format(quantity_t quantity)
{
    if (isinf(quantity.value)) {
        return "unlimited";
    }
    if (quantity.dimension == DIMENSION_FACTOR) {
        return arena_printf("x%.4g", quantity.value);
    }
    double scale = 1;
    const char *unit = units_fitting(quantity, &scale);
    double value = quantity.value / scale;
    const char *number = fabs(value) >= 1e4 && fabs(value) < 1e15 ? arena_printf("%.0f", value)
                                                                  : arena_printf("%.4g", value);
    return *unit != '\0' ? arena_printf("%s %s", number, unit) : number;
}

const char *units_format_time(double seconds)
{
    return units_format((quantity_t){seconds, DIMENSION_TIME});
}
