/* The aplib stack, through programs/aplib. The links of p.xml have 1 us and 1 GB/s. */
#include "tests/harness/commands.h"

#define SUITE BUILD_FOLDER "/tests/programs/aplib"
#define EXAMPLE "$SOURCE/tests/programs/aplib/apart/average.c"
#define EXACT 1e-6

TEST(conforms_on_awkward_numbers_of_cells_shared_nodes_and_tight_limits)
{
    ran_t ran = run_scenario(
        "program: " SUITE "\nplatform: ap3000\nset: {timeout: 200s}\ncases:\n"
        "- {ranks: 1}\n- {ranks: 2, seed: 2}\n- {ranks: 5, seed: 3}\n- {ranks: 12, seed: 4}\n"
        "- {ranks: 6, ppn: 2, aplib.width: 2, aplib.ring: 200, nic.queue_depth: 1, seed: 5}\n"
        "- {ranks: 4, ppn: 2, platform: qsnet, network.model: flow, aplib.short_limit: 64}\n"
        "- {ranks: 3, platform: t3e, cpu.model: none, aplib.short_limit: 4096, seed: 6}\n"
        "expect: [{metric: checks, min: 500}]",
        "");
    CHECK_HAS(ran.out, "7 of 7 runs succeeded");
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(shell("cat out/runs/*/stderr.txt | grep failed").out, "");
    CHECK_HAS(read_text("out/results.csv"), ",ap3000,aplib,");
}

TEST(the_grid_follows_a_torus_that_the_job_fills_and_is_otherwise_squarest)
{
    static const struct {
        const char *options;
        int width;
    } cases[] = {{"-n 12", 4},
                 {"-n 12 --set topology.shape=2x6", 2},
                 {"-n 16 --set topology.shape=8x2", 8},
                 {"-n 12 --ppn 2 --set topology.shape=3x2", 6},
                 {"-n 7", 7},
                 {"-n 6 --set topology.kind=star", 3},
                 {"-n 6 --set aplib.width=1", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran = shell("orrery exec -p ap3000 %s " SUITE " grid", cases[i].options);
        CHECK_EQUAL(ran.status, 0);
        CHECK_TEXT(ran.out, arena_printf("%d\n", cases[i].width));
    }
    CHECK_HAS(shell("orrery exec -p ap3000 -n 5 --set aplib.width=2 " SUITE).err,
              "aplib.width is 2, but 5 cells do not make whole rows of that many; give a divisor");
}

#define COSTS                                                                                      \
    "nic.send_overhead: 300ns, nic.recv_overhead: 200ns, dma.startup: 5us, "                       \
    "node.copy_bandwidth: 500MB/s, aplib.send_overhead: 700ns, aplib.recv_overhead: 1100ns"

/* In microseconds: the NIC's overheads and APlib's, the way there, a DMA's start, and 8 and 2000
 * bytes on a link. A copy takes twice as long as that. */
static const double post = 0.3, notice = 0.2, start = 0.7, finish = 1.1;
static const double way = 2, dma = 5, word = 0.008, bulk = 2;

static double sending(double wire)
{
    return start + 2 * wire + post;
}

static double taking(double wire)
{
    return notice + finish + 2 * wire;
}

static double pushed(double wire)
{
    return sending(wire) + way + wire + taking(wire);
}

TEST(operations_take_their_closed_form_times)
{
    const double match = 0.05, poll = 0.1;
    const double read = post + way + dma; /* from a get's start until its data sets out */
    const double get = read + way + bulk + notice;
    const double fetched = pushed(0) + get;
    const struct {
        const char *metric;
        double time;
    } cases[] = {{"short_send", sending(word)},
                 {"short_recv", pushed(word)},
                 {"long_send", pushed(0) + read},
                 {"long_recv", fetched},
                 {"isend", sending(0)},
                 {"short_isend", sending(word)},
                 {"poll", 2 * match + poll},
                 {"late_short", match + taking(word)},
                 {"late_long", taking(0) + get},
                 {"put", post},
                 {"put_seen", post + way + word + notice},
                 {"long_put", post},
                 {"long_put_seen", post + dma + way + bulk + notice},
                 {"acknowledged", post + 2 * way + word + notice},
                 {"flush", post + 2 * way + word},
                 {"get", post + 2 * way + word + notice},
                 {"long_get", get},
                 {"long_get_sent", read},
                 {"own_put", 0.2 + 2 * bulk},
                 /* The grid is 4 x 2. */
                 {"sync", 2 * 3 * pushed(0)},
                 {"x_sync", 2 * 2 * pushed(0)},
                 {"y_sync", 2 * pushed(0)},
                 {"broadcast", 3 * pushed(word)},
                 {"long_broadcast", 3 * fetched},
                 {"scatter", pushed(4 * word) + 2 * sending(word) + pushed(word)},
                 {"x_gather", 2 * bulk + 3 * (taking(0) + get)},
                 {"reduce", 3 * fetched},

                 {"reduce_to_all", 2 * 3 * pushed(word)}};
    write_cluster(8, "");
    ran_t ran = run_scenario("platform: p.xml\nranks: 8\nprogram: " SUITE "\nargs: timing\n"
                             "set: {cpu.model: none, aplib.match_time: 50ns, " COSTS "}",
                             "");
    CHECK_EQUAL(ran.status, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_set_context(cases[i].metric);
        CHECK_NEAR(1e6 * value_of(cases[i].metric), cases[i].time, 10 * EXACT);
    }
}

TEST(a_full_ring_spills_at_a_cost_or_fails_but_loses_nothing)
{
    const double wire = 0.068, spill = 20;
    write_cluster(2, "");
    ran_t ran = run_scenario("platform: p.xml\nranks: 2\nprogram: " SUITE "\nargs: full-ring\n"
                             "set: {cpu.model: none, aplib.spill_time: 20us, " COSTS "}\n"
                             "variants: {exact: {aplib.ring: 1000}, small: {aplib.ring: 399}}",
                             "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_EQUAL(value_where("exact", "room"), 0);
    CHECK_EQUAL(value_where("small", "room"), 99);
    CHECK_NEAR(1e6 * value_where("exact", "drain"), 10 * taking(wire), EXACT);
    CHECK_NEAR(1e6 * value_where("small", "drain"), 10 * taking(wire) + 7 * (spill + 2 * wire),
               EXACT);
    CHECK_EQUAL(value_where("small", "flood"), value_where("exact", "flood"));
    CHECK_EQUAL(value_where("small", "messages"), 20);
    CHECK_EQUAL(value_where("small", "bytes"), 20 * 68);

    const char *strict = "orrery exec -p p.xml -n 2 --set aplib.overflow=fail --set aplib.ring";
    CHECK_HAS(shell("%s=1000 " SUITE " full-ring", strict).err, "aplib.overflow had no effect");
    ran = shell("%s=999 " SUITE " full-ring", strict);
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "cell 1: its ring is full: a message from cell 0 needs 100 bytes, and 99 of "
                       "999 are free; receive sooner");
}

static const char *const mistakes[][2] = {
    {"early", "cell 0 called ap_cell before ap_init"},
    {"cell", "cell 2: ap_send: cell is 4; the cells are 0 to 3"},
    {"type", "cell 2: ap_send: type is -1; give 0 or more"},
    {"pattern", "cell 2: ap_probe: type is -2; give 0 or more, or AP_ANY"},
    {"null", "cell 2: ap_recv: buffer is a null pointer"},
    {"size", "cell 2: ap_send: the size of data is 18446744073709551608 bytes"},
    {"capacity", "cell 2: ap_recv: capacity is 8, but the message of type 6 from cell 2 has 9"},
    {"stack", "cell 2: ap_put: remote_to is not symmetric; use a global or static variable, or "
              "memory from ap_alloc"},
    {"flag", "cell 2: ap_get: remote_sent is not symmetric"},
    {"constant", "cell 2: ap_put: remote_to is constant"},
    {"past-block", "cell 2: ap_get: 8 bytes at remote_from run 4 past the end of its block"},
    {"alloc", "cell 2: ap_alloc: bytes is 16, but cell"},
    {"free", "cell 2: ap_free: memory is not a block from ap_alloc"},
    {"freed", "cell 2: ap_get: remote_from is not symmetric"},
    {"scope", "cell 2: ap_sync: scope is 0; give AP_X, AP_Y or AP_XY"},
    {"root", "cell 2: ap_broadcast: root is 2; for AP_Y give a y from 0 to 1"},
    {"pieces", "cell 2: ap_gather: pieces is a null pointer"},
    {"element", "cell 2: ap_reduce: element is 20; give AP_INT"},
    {"op", "cell 2: ap_reduce_int: op is 7; give AP_SUM"},
    {"count", "cell 2: ap_reduce: count is 18446744073709551615, more than memory holds"},
    {"other-call", "cell 2: ap_sync: cell 3 called ap_reduce_int instead"},
    {"other-scope", "cell 2: ap_sync: scope is AP_X, but cell 3 gave AP_XY"},
    {"other-root", "cell 2: ap_reduce: root is -1, but cell 3 gave 0"},
    {"other-op", "cell 2: ap_reduce_int: cell 3 gave another op"},
    {"other-size", "cell 2: ap_broadcast: the size is 16 bytes, but cell 0 gave 8"},
    {"other-block", "cell 2: ap_free: memory is not the block that cell 3 gave"},
    {"nested", "cell 2: ap_reduce_with: function called ap_send, but it must not communicate"},
    {"abandoned", "cell 2: ap_recv: cell 0 ended before its message of type 0 was fetched"},
    {"deadlock", "rank 0: ap_sync, waiting for cell 1\n"
                 "  rank 1: ap_send to cell 2, type 5; its 9000 bytes are over aplib.short_limit, "
                 "so it waits for the receive, which ap_isend would not\n"
                 "  rank 2: ap_recv from any cell, type 6; unmatched messages: 1, the oldest from "
                 "cell 1, type 5\n"
                 "  rank 3: ap_wait for a flag to reach 3; it is 0\n"},
    {"no-sync", "rank 2: ap_recv from cell 3, type 0; unmatched messages: 1, the oldest from cell "
                "3, for its ap_sync\n"}};

TEST(a_mistake_is_reported_by_call_cell_and_argument)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        ran_t ran = shell("orrery exec -p ap3000 -n 4 " SUITE " %s", mistakes[i][0]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.err, mistakes[i][1]);
    }
    CHECK_EQUAL(shell("orrery exec -p ap3000 -n 4 " SUITE " abort").status, 99);
    CHECK_HAS(shell("orrery exec -p ap3000 -s mpi-host -n 4 " SUITE).err,
              "uses APlib, which the mpi-host stack lacks; run it on aplib");
}

TEST(a_sender_that_ends_as_its_message_is_fetched_does_not_spoil_it)
{
    CHECK_EQUAL(shell("orrery exec -p ap3000 -n 4 --set link.latency=1ms " SUITE " hasty").status,
                0);
}

TEST(a_cell_may_end_with_gets_to_its_stack_under_way)
{
    const char *slow = "orrery exec -p ap3000 -n 4 --set link.latency=100ms " SUITE;
    CHECK_EQUAL(shell("%s late-get", slow).status, 0);
    CHECK_EQUAL(shell("%s late-flags", slow).status, 0);
}

UNLESS_SANITIZED(the_example_in_the_manual_runs_and_the_header_serves_cxx)
{
    const char *source = read_text(SOURCE_FOLDER "/tests/programs/aplib/apart/average.c");
    CHECK_HAS(read_text(SOURCE_FOLDER "/docs/aplib.md"), strstr(source, "#include"));
    ran_t ran = shell("cp " EXAMPLE " a.cpp && orrery-cxx -std=c++98 -Wall -Werror a.cpp && "
                      "orrery exec -p ap3000 -n 12 ./a.out");
    CHECK_TEXT(ran.out, "4 x 3 cells; the least mean is 1.500\n");
    CHECK_HAS(ran.err, "12 ranks on ap3000 with aplib");
}
