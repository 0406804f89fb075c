#include "tests/harness/harness.h"
#include "tools/orrery/run/printed_number.h"

#define USUAL "t: ([0-9.]+)"

/* NaN on error. */
static double read_first_match(const char *pattern, const char *output, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    double value = NAN;
    harness_set_context(arena_printf("%s in %s", pattern, output));
    INSIST(g_regex_match(regex, output, 0, &match) &&
           g_match_info_fetch_pos(match, 1, &start, &end));
    return printed_number_read(output, start, end, pattern, &value, error) ? value : NAN;
}

TEST(a_match_inside_a_number_takes_all_of_it)
{
    static const struct {
        const char *pattern, *output;
        double value;
    } cases[] = {{USUAL, "t: 1.2e-05 s", 1.2e-5},
                 {USUAL, "t: 0.12D+03", 120},
                 {USUAL, "t: 1.E2", 100},
                 {USUAL, "t: 1,234.5", 1234.5},
                 {USUAL, "t: 1,234,567", 1234567},
                 {USUAL, "t: 1'234.5", 1234.5},
                 {USUAL, "t: 1\u2019234", 1234},
                 {USUAL, "t: 1\u00a0234.5", 1234.5},
                 {USUAL, "t: 1\u2009234\u202f567", 1234567},
                 {USUAL, "t: 1 234", 1},
                 {USUAL, "t: 12\u00a0ms", 12},
                 {USUAL, "t: 0x1.8p+3", 12},
                 {USUAL, "t: 0x1d", 29},
                 {USUAL, "t: 10x16", 10},
                 {USUAL, "t: 1.2Q+02", 120},
                 {USUAL, "t: 2024Q3", 2024},
                 {USUAL, "t: 1.2E 05", 1.2e5},
                 {USUAL, "t: 1.5d 12h", 1.5},
                 {USUAL, "t: 1.2e\u221205", 1.2e-5},
                 {"([0-9.]+)", "\u22121.5", -1.5},
                 {"([0-9.]+) s", "\u00b5 1.2e\u221205 s", 1.2e-5},
                 {"rank 0:\\s*([0-9.]+)", "rank 0:12.5", 12.5},
                 {"n_(\\d+)_", "n_16_128", 16},
                 {USUAL, "t: 1.5.", 1.5},
                 {USUAL, "t: 1.5, u: 2", 1.5},
                 {USUAL, "t: 3.5,7", 3.5},
                 {USUAL, "t: 2d12h", 2},
                 {USUAL, "t: 10-20", 10},
                 {USUAL, "t: .5elapsed", 0.5},
                 {"t: (\\d+)", "t: 12.75", 12.75},
                 {"t: ([0-9.e]+)", "t: 2e-3", 2e-3},
                 {"t:(.*)", "t:  -2.5 ", -2.5},
                 {"([0-9.]+) s", "1.2e-05 s", 1.2e-5},
                 {"([0-9.]+) s", "1,234.5 s", 1234.5},
                 {"t.*([0-9.]+)", "t = 1.25", 1.25},
                 {"t\\D*([0-9.]+)", "t = -1.25", -1.25},
                 {"t\\D*([0-9.]+)", "t step-5", 5},
                 {"t\\D*([0-9.]+)", "t ----5", 5},
                 {"t(-?\\d+)", "t-5", -5},
                 {"^16,([0-9.]+)", "16,128,256", 128},
                 {"^(\\d+),", "16,128", 16},
                 {"v\\d+\\.(\\d+)", "v1.12.3", 12}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CHECK_EQUAL(read_first_match(cases[i].pattern, cases[i].output, NULL), cases[i].value);
    }
}

TEST(what_could_be_two_numbers_or_none_is_an_error)
{
    static const char *const cases[][3] = {
        {USUAL, "t: 1,5", "'1,5' may be one number or two"},
        {USUAL, "t: 1,234", "'1,234' may be one number or two"},
        {USUAL, "t: 1.234,5", "may be one number or two"},
        {USUAL, "t: 1,5E-03", "may be one number or two"},
        {USUAL, "t: 0.1234-105", "may be one number or two"},
        {USUAL, "t: 1.234.567", "'1.234.567', which is not"},
        {USUAL, "t: 1_000", "'1_000' may be one number or two"},
        {USUAL, "t: 1:23.5", "'1:23.5' may be one number or two"},
        {"t:([0-9.]+)", "t:1:23.5", "'1:23.5' may be one number or two"},
        {USUAL, "t: 1e999", "which is not a number"},
        {USUAL, "t: ...", "'...', which is not a number"},
        {"t: (.*)", "t: 1 2", "'1 2', which is not a number"},
        {"t: (.*)", "t: nan", "'nan', which is not a number"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        INSIST(isnan(read_first_match(cases[i][0], cases[i][1], &error)));
        CHECK_HAS(error->message, cases[i][2]);
    }
}
