#include "reports/study/ranges.h"
#include "reports/study/statistics.h"
#include "tests/harness/harness.h"

TEST(the_median_ignores_outliers)
{
    CHECK_EQUAL(statistics_median((double[]){7}, 1), 7);
    CHECK_EQUAL(statistics_median((double[]){900, 1, 2}, 3), 2);
    CHECK_EQUAL(statistics_median((double[]){4, INFINITY, 1, 2}, 4), 3);
}

/* Shapley values share each interaction equally among the properties that it needs. */
TEST(shapley_values_share_interactions_equally)
{
    double outcomes[16];
    for (unsigned set = 0; set < 16; set++) {
        outcomes[set] = 100 + 5 * ((set & 1) != 0) - 7 * ((set & 2) != 0) + 4 * ((set & 3) == 3) +
                        9 * ((set & 7) == 7);
    }
    for (unsigned properties = 3; properties <= 4; properties++) {
        CHECK_NEAR(statistics_shapley(outcomes, properties, 0), 5 + 2 + 3, 1e-12);
        CHECK_NEAR(statistics_shapley(outcomes, properties, 1), -7 + 2 + 3, 1e-12);
        CHECK_NEAR(statistics_shapley(outcomes, properties, 2), 3, 1e-12);
    }
    CHECK_EQUAL(statistics_shapley(outcomes, 4, 3), 0);
}

TEST(a_stretch_never_spans_a_failure)
{
    GPtrArray *points = arena_list();
    for (int i = 6; i >= 1; i--) {
        ranges_add(points, i, arena_printf("%d", i), i != 2 && i != 6);
    }
    CHECK_TEXT(ranges_describe(points, false), "5, 4, 3, 1");
    CHECK_TEXT(ranges_describe(points, true), "1, 3 to 5");
}
