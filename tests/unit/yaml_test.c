#include "config/scenario/expression.h"
#include "config/scenario/range.h"
#include "support/source.h"
#include "support/yaml_reader.h"
#include "tests/harness/harness.h"

static const char *error_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    return yaml_read(text, "f", &error) == NULL ? arena_text(error->message) : "no error";
}

TEST(what_libyaml_would_misread_is_refused)
{
    CHECK_HAS(error_of("a: 1\nb: 2\na: 3"), "f:3: duplicate key 'a', first given on line 1");
    CHECK_HAS(error_of("a: 1\n---\nb: 2"), "f:3: a second YAML document");
    CHECK_HAS(error_of("a: &a [*a]"), "f:1: alias '*a'");
    CHECK_HAS(error_of("a: [1,000]"), "write '1000' for one");
    CHECK_HAS(error_of("set: {a:2us}"), "'a: 2us'");
    CHECK_HAS(error_of("set: {a: 1,5us}"), "in '1,5us' the comma ends the value");
    CHECK_HAS(error_of("a: 1\nb: x\x1by"), "f:2: not valid YAML: control characters");
    CHECK_HAS(error_of("a:\n\tb: 1"), "f:2: ");
    CHECK_HAS(error_of("a:\n\tb: 1"), "not tabs");
    CHECK_HAS(error_of("a: {b: ${c}}"), "put quotes");
    CHECK_HAS(error_of(arena_take(g_strnfill(100000, '['))), "nested more than");
    CHECK_TEXT(error_of("a: [64,128]\n---\n"), "no error");
    CHECK_TEXT(error_of("# only a comment"), "no error");
}

TEST(aliases_cannot_multiply_without_limit)
{
    g_autoptr(GString) text = g_string_new("a0: &a0 [x, x, x, x]\n");
    for (int i = 0; i < 20; i++) {
        g_string_append_printf(text, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i + 1, i + 1, i, i, i,
                               i);
    }
    CHECK_HAS(error_of(text->str), "once aliases are expanded");
}

TEST(own_keys_win_over_merged_ones)
{
    const yaml_t *root = yaml_read("a: &d {x: 1, y: 2}\nb: {<<: *d, y: 3}", "f", NULL);
    CHECK_TEXT(yaml_get(yaml_get(root, "b"), "x")->text, "1");
    CHECK_TEXT(yaml_get(yaml_get(root, "b"), "y")->text, "3");
}

TEST(no_break_spaces_are_spaces_except_in_text)
{
    const yaml_t *root = yaml_read("a:\n\u00a0\u00a0-\u00a0b:\u00a0c\u00a0d", "f", NULL);
    INSIST(root != NULL && yaml_get(root, "a")->items->len == 1);
    CHECK_TEXT(yaml_get(yaml_get(root, "a")->items->pdata[0], "b")->text, "c\u00a0d");
}

TEST(every_encoding_gives_the_same_text)
{
    static const char *const encodings[][2] = {{"UTF-8", "\xef\xbb\xbf"},
                                               {"UTF-16LE", "\xef\xbb\xbf"},
                                               {"UTF-16BE", "\xef\xbb\xbf"},
                                               {"WINDOWS-1252", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(arena_printf("%sa: 2\xc2\xb5s \u2013\r\n", encodings[i][1]), -1,
                      encodings[i][0], "UTF-8", NULL, &length, NULL);
        INSIST(g_file_set_contents(encodings[i][0], bytes, (gssize)length, NULL));
        CHECK_TEXT(source_read(encodings[i][0], PLACE_NONE, NULL), "a: 2\xc2\xb5s \u2013\n");
    }
}

static const char *values_of(const char *range)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *values = arena_list();
    GPtrArray *texts = arena_list();
    if (!range_expand(yaml_read(range, "f", NULL), values, &error)) {
        return arena_text(error->message);
    }
    LIST_FOR_EACH (const yaml_t, value, values) {
        list_add(texts, value->text);
    }
    return names_join(texts, " ");
}

TEST(ranges_include_their_ends)
{
    CHECK_TEXT(values_of("{from: 256, to: 1KiB, times: 2}"), "256B 512B 1024B");
    CHECK_TEXT(values_of("{from: 0, to: 0.3us, step: 100ns}"), "0s 1e-07s 2e-07s 3e-07s");
    CHECK_TEXT(values_of("{from: x1, to: x100, times: 10}"), "x1 x10 x100");
    CHECK_HAS(values_of("{from: 0, to: 8, times: 2}"), "above 0");
    CHECK_HAS(values_of("{from: 1, to: 8us, times: 2}"), "has no unit");
    CHECK_HAS(values_of("{from: 1, to: 1e9, step: 1}"), "larger steps");
}

static const char *look_up(void *data, const char *name, GError **error)
{
    const yaml_t *yaml = yaml_get(data, name);
    if (yaml == NULL) {
        error_set(error, PLACE_NONE, "no %s", name);
    }
    return yaml != NULL ? yaml->text : NULL;
}

static const char *substituted(const char *text, bool drops_units)
{
    g_autoptr(GError) error = NULL;
    scope_t scope = {look_up, (void *)yaml_read("{px: 4, size: 1KiB, t: 2us, kind: 3d}", "f", NULL),
                     drops_units};
    const char *result = expression_substitute(text, &scope, &error);
    return result != NULL ? result : arena_text(error->message);
}

TEST(substitution_does_arithmetic_with_units)
{
    CHECK_TEXT(substituted("--grid ${px} --size ${100 * px}", true), "--grid 4 --size 400");
    CHECK_TEXT(substituted("${size} ${size / 8} ${kind}", true), "1024 128 3d");
    CHECK_TEXT(substituted("${-(1 + 2) * 3 % 5} ${max(sqrt(px), 1)}", true), "-4 2");
    CHECK_TEXT(substituted("${t / 2} ${size / 1KiB}", false), "1e-06s 1");
    CHECK_TEXT(substituted("${2 * 4 KiB} ${t / 1\xce\xbcs}", true), "8192 2");
    CHECK_TEXT(substituted("$HOME $${px}", true), "$HOME ${px}");
    CHECK_HAS(substituted("${t + size}", true), "cannot combine");
    CHECK_HAS(substituted("${1 / 0}", true), "divided by zero");
    CHECK_HAS(substituted("${px", true), "closing");
    CHECK_HAS(substituted("${py * 2}", true), "no py");
}

TEST(a_comma_that_may_be_inside_a_number_is_refused)
{
    static const char *const plain[] = {
        "[8,16,32]", "[64,128]",    "[1,2]",          "[100,200,300]", "[8,64,1KiB]", "[x1,x2]",
        "[0.5,1]",   "[1KiB,4KiB]", "[8, '65', 536]", "[0,1us,2us]",   "[2x2,4x4]"};
    static const char *const doubtful[][2] = {
        {"[8, 65,536]", "write '65536' for one, or '65, 536' for two"},
        {"[x0,5]", "write 'x0.5' for one, or 'x0, 5' for two"},
        {"[1,5KiB]", "write '1.5KiB' for one, or '1, 5KiB' for two"},
        {"[8,65,536]", "'65,536' may be"},
        {"[4,194,304]", "'4,194' may be"},
        {"[1,000,2]", "'1,000' may be"},
        {"[1,500]", "'1,500' may be"},
        {"[1KiB,1,5KiB]", "'1,5KiB' may be"},
        {"[1,5x,2x]", "'1,5x' may be"},
        {"{assumes: {a: [x2, x0,25]}}", "'x0,25' may be"}};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++) {
        harness_set_context(plain[i]);
        CHECK(yaml_read(plain[i], "f", NULL) != NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(doubtful); i++) {
        g_autoptr(GError) error = NULL;
        harness_set_context(doubtful[i][0]);
        INSIST(yaml_read(doubtful[i][0], "f", &error) == NULL);
        CHECK_HAS(error->message, doubtful[i][1]);
    }
}
