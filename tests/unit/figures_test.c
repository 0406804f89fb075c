#include "reports/plot/crossover.h"
#include "tests/harness/harness.h"

static const char *points_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    const curve_t *curve =
        curve_parse(text, "o", &(curve_names_t){"bytes", NULL, "latency"}, &error);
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
    static const char *const forms[] = {
        "LATENCY (US),Bytes\n2.5,8\n4,\"1,024\"\n", "size,latency\nB,us\n8,2.5\n1024,4\n",
        "size;latency_us\n8;2,500\n1.024;4,0\n", "# size  latency (us)\n8  2.5\n1024  4\n",
        "bytes,latency\uff08us\uff09\n-,-\n8,2.5\n1\u00a0024,4\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        harness_set_context(forms[i]);
        CHECK_TEXT(points_of(forms[i]), expected);
    }
    CHECK_TEXT(points_of("# seconds, converted from us\n8,2.5e-6\n1024,4e-6"), expected);
    CHECK_HAS(points_of("x,y (us)\n1,2\n2,3MB/s"), "o:3: '3MB/s' is a bandwidth");
    CHECK_HAS(points_of("x;y\n1,024;4"), "o:2: '1,024' is ambiguous");
    CHECK_HAS(points_of("1,2\n1,024,4"), "o:2: this row has 3 values");
    CHECK_HAS(points_of("x,y\n"), "no points");
}

/* `style` is the separator, the decimal mark, and the mark between thousands if there is one. */
static const char *spell_thousandths(int thousandths, const char *style)
{
    int whole = thousandths / 1000;
    const char *start = whole >= 1000
                            ? arena_printf("%d%s%03d", whole / 1000, style + 2, whole % 1000)
                            : arena_printf("%d", whole);
    return arena_printf("\"%s%c%03d\"", start, style[1], thousandths % 1000);
}

TEST(numbers_of_any_country_are_read_right_or_refused)
{
    static const char *const styles[] = {",.", ",.,", ";.'", ";,", ";,.", ";, ", "\t,", ",,"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int read = 0;
    for (guint trial = 0; trial < 800; trial++) {
        const char *style = styles[trial % G_N_ELEMENTS(styles)];
        const char *text = "";
        GPtrArray *expected = arena_list();
        for (int x = 1; x <= 3; x++) {
            int y = (int)pow(10, g_rand_double_range(random, 1, 8));
            text = arena_printf("%s%d%c%s\n", text, x, style[0], spell_thousandths(y, style));
            list_add(expected, arena_printf("%d:%g", x, y / 1e3));
        }
        harness_set_context(text);
        if (strstr(points_of(text), "is ambiguous") == NULL) {
            CHECK_TEXT(points_of(text), names_join(expected, " "));
            read++;
        }
    }
    CHECK(read > 700);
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
