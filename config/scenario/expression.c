/* sum := product (('+' | '-') product)*      product := factor (('*' | '/' | '%') factor)*
 * factor := '-' factor | '(' sum ')' | quantity | name | function '(' sum [',' sum] ')' */
#include "config/scenario/expression.h"

#include "config/params/units.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

enum {
    DEEPEST_NESTING = 64,
    LONGEST_RESULT = 1 << 20
};

typedef struct parser {
    const char *at;
    const scope_t *scope;
    int depth;
    GError **error;
} parser_t;

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {{"sqrt", sqrt, NULL},   {"cbrt", cbrt, NULL}, {"log2", log2, NULL},
                 {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"round", round, NULL},
                 {"min", NULL, fmin},    {"max", NULL, fmax},  {"pow", NULL, pow}};

static bool read_sum(parser_t *parser, quantity_t *value);

static char peek(parser_t *parser)
{
    parser->at += strspn(parser->at, " \t");
    return *parser->at;
}

static bool expect(parser_t *parser, char wanted)
{
    if (peek(parser) != wanted) {
        return FAIL(parser->error, "expected '%c' before '%s'", wanted, parser->at);
    }
    parser->at++;
    return true;
}

static const char *take(parser_t *parser, size_t length)
{
    parser->at += length;
    return arena_take(g_strndup(parser->at - length, length));
}

static bool read_quantity(parser_t *parser, quantity_t *value)
{
    const char *at = parser->at + strspn(parser->at, "0123456789.");
    if (g_ascii_tolower(at[0]) == 'e' && (at[1] == '-' || at[1] == '+')) {
        at += 2;
    }
    at += strspn(at, "0123456789");
    at += strspn(at, " ");
    at += strspn(at, NAME_LETTERS "\xc2\xb5\xce\xbc");
    if (g_str_has_prefix(at, "/s") && g_ascii_isalpha(at[-1]) && !g_ascii_isalnum(at[2])) {
        at += 2;
    }
    return units_parse(take(parser, (size_t)(at - parser->at)), DIMENSION_NONE, value,
                       parser->error);
}

static bool read_call(parser_t *parser, const char *name, quantity_t *value)
{
    GPtrArray *names = arena_list();
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        list_add(names, functions[i].name);
    }
    int i = names_find(names, name);
    quantity_t second = {0};
    if (i < 0) {
        return FAIL(parser->error, "unknown function '%s'; %s", name, names_suggest(names, name));
    }
    if (!expect(parser, '(') || !read_sum(parser, value) ||
        (functions[i].of_two != NULL && !(expect(parser, ',') && read_sum(parser, &second)))) {
        return false;
    }
    value->value = functions[i].of_two != NULL ? functions[i].of_two(value->value, second.value)
                                               : functions[i].of_one(value->value);
    if (functions[i].of_one == log2) {
        value->dimension = DIMENSION_NONE;
    }
    return expect(parser, ')');
}

static bool read_name(parser_t *parser, quantity_t *value)
{
    const char *name = take(parser, strspn(parser->at, NAME_LETTERS));
    if (peek(parser) == '(') {
        return read_call(parser, name, value);
    }
    const char *text = parser->scope->look_up(parser->scope->data, name, parser->error);
    if (text == NULL) {
        return false;
    }
    if (!units_parse(text, DIMENSION_NONE, value, NULL)) {
        return FAIL(parser->error, "%s is '%s', which is not a number", name, text);
    }
    return true;
}

static bool read_factor(parser_t *parser, quantity_t *value)
{
    char first = peek(parser);
    bool valid = false;
    if (++parser->depth > DEEPEST_NESTING) {
        return FAIL(parser->error, "nested more than %d deep; check the brackets", DEEPEST_NESTING);
    }
    if (first == '-') {
        valid = expect(parser, '-') && read_factor(parser, value);
        value->value = valid ? -value->value : 0;
    } else if (first == '(') {
        valid = expect(parser, '(') && read_sum(parser, value) && expect(parser, ')');
    } else if (g_ascii_isdigit(first) || first == '.') {
        valid = read_quantity(parser, value);
    } else if (g_ascii_isalpha(first) || first == '_') {
        valid = read_name(parser, value);
    } else {
        error_set(parser->error, PLACE_NONE, "expected a number or a name %s",
                  first == '\0' ? "at the end" : arena_printf("before '%s'", parser->at));
    }
    parser->depth--;
    return valid;
}

static bool is_plain(dimension_t dimension)
{
    return dimension == DIMENSION_NONE || dimension == DIMENSION_FACTOR;
}

static bool combine(parser_t *parser, char operation, quantity_t *left, quantity_t right)
{
    bool same = left->dimension == right.dimension;
    bool both_have_units = !is_plain(left->dimension) && !is_plain(right.dimension);
    if (both_have_units && (!same || operation == '*')) {
        return FAIL(parser->error, "cannot combine %s and %s with '%c'",
                    units_describe(left->dimension), units_describe(right.dimension), operation);
    }
    if (operation == '/' && same) {
        left->dimension = DIMENSION_NONE;
    } else if (is_plain(left->dimension) && right.dimension != DIMENSION_NONE) {
        left->dimension = right.dimension;
    }
    if (operation == '+' || operation == '-') {
        left->value += operation == '+' ? right.value : -right.value;
    } else if (operation == '*') {
        left->value *= right.value;
    } else {
        left->value = operation == '/' ? left->value / right.value : fmod(left->value, right.value);
    }
    return true;
}

static bool read_chain(parser_t *parser, const char *operations,
                       bool (*read_operand)(parser_t *, quantity_t *), quantity_t *value)
{
    if (!read_operand(parser, value)) {
        return false;
    }
    while (peek(parser) != '\0' && strchr(operations, *parser->at) != NULL) {
        char operation = *parser->at++;
        quantity_t right = {0};
        if (!read_operand(parser, &right) || !combine(parser, operation, value, right)) {
            return false;
        }
    }
    return true;
}

static bool read_product(parser_t *parser, quantity_t *value)
{
    return read_chain(parser, "*/%", read_factor, value);
}

static bool read_sum(parser_t *parser, quantity_t *value)
{
    return read_chain(parser, "+-", read_product, value);
}

/* A lone name keeps its text, so "007" and "1.50" stay as they are. Only a true unit is dropped:
 * "3d" and "5m" are more often words than days and minutes. */
static const char *evaluate_name(const char *name, const scope_t *scope, GError **error)
{
    const char *text = scope->look_up(scope->data, name, error);
    quantity_t value;
    if (text != NULL && scope->drops_units && g_regex_match_simple("(B|s)$", text, 0, 0) &&
        units_parse(text, DIMENSION_NONE, &value, NULL)) {
        return units_plain(value.value);
    }
    return text;
}

static const char *evaluate(const char *source, const scope_t *scope, GError **error)
{
    if (source[strspn(source, NAME_LETTERS)] == '\0' &&
        (g_ascii_isalpha(*source) || *source == '_')) {
        return evaluate_name(source, scope, error);
    }
    parser_t parser = {source, scope, 0, error};
    quantity_t value = {0};
    if (!read_sum(&parser, &value)) {
        return NULL;
    }
    if (peek(&parser) != '\0') {
        return FAIL_NULL(error, PLACE_NONE, "unexpected '%s'; the operators are + - * / %%",
                         parser.at);
    }
    if (!isfinite(value.value)) {
        return FAIL_NULL(error, PLACE_NONE,
                         "the result is not a number; is something divided by zero?");
    }
    return scope->drops_units ? units_plain(value.value) : units_exact(value);
}

const char *expression_substitute(const char *text, const scope_t *scope, GError **error)
{
    g_autoptr(GString) result = g_string_new("");
    while (*text != '\0') {
        if (!g_str_has_prefix(text, "${")) {
            bool is_escape = g_str_has_prefix(text, "$${");
            g_string_append_c(result, *text);
            text += is_escape ? 2 : 1;
            continue;
        }
        const char *end = strchr(text, '}');
        if (end == NULL) {
            return FAIL_NULL(error, PLACE_NONE, "'%s' lacks its closing '}'", text);
        }
        g_autofree char *source = g_strndup(text + 2, (size_t)(end - text) - 2);
        const char *value = evaluate(g_strstrip(source), scope, error);
        if (value == NULL) {
            if (error != NULL && !g_str_has_prefix((*error)->message, "in ${")) {
                g_prefix_error(error, "in ${%s}: ", source); /* only the innermost */
            }
            return NULL;
        }
        g_string_append(result, value);
        if (result->len > LONGEST_RESULT) {
            return FAIL_NULL(error, PLACE_NONE,
                             "the text grows to over %d MiB; pass so much in a file",
                             LONGEST_RESULT >> 20);
        }
        text = end + 1;
    }
    return arena_text(result->str);
}

const char *expression_escape(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "${", "$${", 0);
    return arena_text(escaped->str);
}
