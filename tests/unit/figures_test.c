#include "reports/crossover.h"
#include "tests/harness/harness.h"

static const char *points_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    const curve_t *curve = curve_parse(text, "o", NULL, "latency", &error);
    GPtrArray *texts = arena_list();
    if (curve == NULL) {
        return arena_text(error->message);
    }
    LIST_FOR_EACH (const point_t, point, curve->points) {
        list_add(texts, arena_printf("%g:%g", point->x, point->y));
    }
    return names_join(texts, " ");
}

TEST(overlays_are_read_as_spreadsheets_save_them)
{
    const char *expected = "8:2.5e-06 1024:4e-06";
    CHECK_TEXT(points_of("8,2.5e-6\n1024,4e-6\n"), expected);
    CHECK_TEXT(
        points_of("Figure 3, read by eye, twice\n\nbytes;\"latency (us)\"\n8;2,5\n;\n1024;4;\n"),
        expected);
    CHECK_TEXT(points_of("# size, time\n8B\t2.5us\n1KiB\t4us"), expected);
    CHECK_HAS(points_of("x;y\n1,024;4"), "o:2: '1,024' is ambiguous");
    CHECK_HAS(points_of("1,2\n1,024,4"), "o:2: this row has 3 values");
    CHECK_HAS(points_of("x,y\n"), "no points");
}

TEST(a_wide_table_gives_the_column_of_the_metric)
{
    CHECK_TEXT(points_of("# credit\nbytes,share (%),latency (us)\n8,50,2.5\n16,60,\n1024,,4\n"),
               "8:2.5e-06 1024:4e-06");
    CHECK_HAS(points_of("bytes,a,b\n8,1,2"), "o:1: there is no column 'latency'");
    CHECK_HAS(points_of("bytes,a,latency\n8,1,2\n9,1"), "o:3: this row has 2 values");
}

TEST(a_log_axis_keeps_zero)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(values, (double[]){0, 1, 2, 4, 1024, 1 << 20}, 6);
    axis_t axis = axis_for_sweep("size", DIMENSION_SIZE, values, SCALE_LOG);
    CHECK(axis.is_log && axis.least < axis_place(&axis, 0) && axis_place(&axis, 0) < 1);
    CHECK_TEXT(((const tick_t *)axis.ticks->pdata[0])->label, "0");
}

static axis_t percent_axis(double least, double most)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(values, (double[]){least, most}, 2);
    return axis_for_metric("share", METRIC_PERCENT, values, SCALE_AUTOMATIC);
}

TEST(a_percentage_is_linear_and_stops_at_the_whole)
{
    axis_t axis = percent_axis(0.1, 99.9);
    CHECK(!axis.is_log && axis.least == 0 && axis.most < 110);
    CHECK_TEXT(((const tick_t *)axis.ticks->pdata[axis.ticks->len - 1])->label, "100");
    CHECK(percent_axis(1, 150).most > 150);
    CHECK(percent_axis(-20, 5).least < -20);
}

TEST(a_crossover_is_where_the_drawn_lines_meet)
{
    point_t points[] = {{1, 1}, {100, 3}, {1, 3}, {100, 1}};
    series_t rising = {0, arena_list(), false};
    series_t falling = {1, arena_list(), false};
    for (int i = 0; i < 4; i++) {
        list_add(i < 2 ? rising.points : falling.points, &points[i]);
    }
    plot_t plot = {.x = {.is_log = true}, .baseline = NAN};
    GPtrArray *crossovers = crossovers_between(&plot, &rising, &falling);
    INSIST(crossovers->len == 1);
    CHECK_NEAR(((const crossover_t *)crossovers->pdata[0])->at.x, 10, 1e-12);
    CHECK_NEAR(((const crossover_t *)crossovers->pdata[0])->at.y, 2, 1e-12);
    CHECK_EQUAL(crossovers_between(&plot, &rising, &rising)->len, 0);
}
