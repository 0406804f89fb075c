#include "config/params/params.h"
#include "tests/harness/harness.h"

TEST(quantities_are_read_as_people_write_them)
{
    static const struct {
        const char *text;
        dimension_t dimension;
        double value;
    } cases[] = {{"2.5us", DIMENSION_TIME, 2.5e-6},
                 {"2.5 \xc2\xb5s", DIMENSION_TIME, 2.5e-6},
                 {"3usec", DIMENSION_TIME, 3e-6},
                 {"3 Microseconds", DIMENSION_TIME, 3e-6},
                 {"3 \xce\x9cS", DIMENSION_TIME, 3e-6},
                 {"3 MS", DIMENSION_TIME, 3e-3},
                 {"4 kib", DIMENSION_SIZE, 4096},
                 {"8 GBit / s", DIMENSION_BANDWIDTH, 1e9},
                 {"8 mbytes/SEC", DIMENSION_BANDWIDTH, 8e6},
                 {"2 GFlops", DIMENSION_SPEED, 2e9},
                 {"0", DIMENSION_TIME, 0},
                 {"2min", DIMENSION_TIME, 120},
                 {"64KiB", DIMENSION_SIZE, 65536},
                 {"1e3", DIMENSION_SIZE, 1000},
                 {"340MB/s", DIMENSION_BANDWIDTH, 340e6},
                 {"100 MBps", DIMENSION_BANDWIDTH, 100e6},
                 {"100Gb/s", DIMENSION_BANDWIDTH, 12.5e9},
                 {"600Mf", DIMENSION_SPEED, 600e6},
                 {"2M/s", DIMENSION_RATE, 2e6},
                 {"x0.5", DIMENSION_FACTOR, 0.5},
                 {"2x", DIMENSION_FACTOR, 2},
                 {"unlimited", DIMENSION_BANDWIDTH, INFINITY}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = NAN;
        CHECK(units_parse_as(cases[i].text, cases[i].dimension, &value, NULL));
        CHECK_NEAR(value, cases[i].value, 1e-15);
    }
}

TEST(bad_values_name_their_cause)
{
    static const char *const cases[][3] = {
        {"link.latency", "10", "has no unit"},
        {"link.latency", "5MB/s", "wrong unit"},
        {"link.latency", "-1us", "out of range"},
        {"link.latency", "nan", "is not a time"},
        {"link.bandwidth", "340mb/s", "'MB/s' (bytes) or 'Mb/s' (bits)"},
        {"link.bandwidth", "1GBPS", "(bytes) or"},
        {"mpi.eager_limit", "4M", "'MiB'"},
        {"mpi.eager_limit", "8, 16", "needs brackets"},
        {"link.bandwidth", "x0", "out of range"},
        {"link.bandwidth", "1e999B/s", "too large"},
        {"mpi.eager_limit", "4K", "'KiB' (powers of 1024)"},
        {"mpi.eager_limit", "1,000", "ambiguous"},
        {"mpi.eager_limit", "1.5", "whole number"},
        {"net.latency", "2us", "a factor"},
        {"network.model", "wormhol", "did you mean 'wormhole'"},
        {"topology.shape", "4x0", "not a shape"},
        {"link.latancy", "1us", "did you mean 'link.latency'"},
        {"eager_limit", "1", "'mpi.eager_limit'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        INSIST(!param_change_parse(cases[i][0], cases[i][1], (place_t){"f", 3},
                                   &(param_change_t){0}, &error));
        CHECK_HAS(error->message, "f:3: ");
        CHECK_HAS(error->message, cases[i][2]);
    }
}

TEST(printed_quantities_read_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        quantity_t quantity = {pow(10, g_rand_double_range(random, -9, 13)),
                               (dimension_t)g_rand_int_range(random, 0, DIMENSION_COUNT)};
        double exact = NAN;
        double rounded = NAN;
        CHECK(units_parse_as(units_exact(quantity), quantity.dimension, &exact, NULL));
        CHECK(units_parse_as(units_format(quantity), quantity.dimension, &rounded, NULL));
        CHECK_NEAR(exact, quantity.value, 1e-11);
        CHECK_NEAR(rounded, quantity.value, 1e-3);
    }
}

TEST(choices_are_in_the_order_of_their_enums)
{
    CHECK_TEXT(setting_format(&param_table[PARAM_TOPOLOGY_KIND].setting, TOPOLOGY_FAT_TREE),
               "fat-tree");
    CHECK_TEXT(setting_format(&param_table[PARAM_PLACEMENT].setting, PLACEMENT_SPREAD), "spread");
    CHECK_TEXT(setting_format(&param_table[PARAM_NETWORK_MODEL].setting, NETWORK_FLOW), "flow");
    CHECK_TEXT(setting_format(&param_table[PARAM_CPU_MODEL].setting, CPU_NONE), "none");
}
