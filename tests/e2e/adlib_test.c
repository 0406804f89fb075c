/* Adlib, through programs/adlib. The links of p.xml have 1 us and 1 GB/s. */
#include "tests/harness/commands.h"

#define SUITE BUILD_FOLDER "/tests/programs/adlib"
#define EXAMPLE SOURCE_FOLDER "/tests/programs/adlib/apart/plate.c"

TEST(every_operation_matches_a_sequential_reference_on_1_to_12_ranks_and_every_stack)
{
    ran_t ran = run_scenario(
        "program: " SUITE "\nargs: random 25\nplatform: sp3\nranks: {from: 1, to: 12, step: 1}\n"
        "set: {timeout: 200s, cpu.model: none, adlib.runtime: native, seed: '${ranks}'}\n"
        "expect: [{metric: checks, min: 2000}]\ncases:\n- {ppn: 4}\n"
        "- {ranks: 6, adlib.runtime: java, mpi.eager_limit: 0, seed: 21}\n"
        "- {ranks: 4, stack: mpi-offload, offload.payload: 8, seed: 22}\n"
        "- {ranks: 8, stack: mpi-shmem, seed: 23}\n- {ranks: 3, stack: mpi-t3d, seed: 24}\n",
        "");
    CHECK_HAS(ran.out, "16 of 16 runs succeeded");
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(complaints_of_runs(), "");
}

TEST(extremes_scopes_and_the_programs_own_mpi_work)
{
    exec_ok("-p t3e -n 6 " SUITE " fixed");
    CHECK_EQUAL(value_of("checks"), 78);
}

TEST(arrays_are_printed_once_in_order)
{
    CHECK_TEXT(shell("orrery exec -p t3e -n 6 " SUITE " print").out,
               "once, on 6\n  0 -1 -2\n 10  9  8\n"
               "[0, 0] +0 0.00%;[0, 1] -1 0.25%;[0, 2] -2 0.50%;[1, 0] +10 1.00%;\n"
               "[1, 1] +9 1.25%;[1, 2] +8 1.50%;\n0xa 10.0\n0xa 10.0\n");
}

TEST(operations_take_their_closed_form_times)
{
    /* In microseconds: the library's costs, and the way from one rank to another. */
    const double execute = 1, message = 0.3, way = 2;
    const double halo = execute + 2 * message + way + 0.08, hop = 2 * message + way + 0.008;
    static const char *const runtimes[] = {"native", "java"};
    write_cluster(4, "");
    for (int packs = 0; packs < 2; packs++) {
        const double element = 0.01, packed = packs * element;
        const char *name = runtimes[packs];
        exec_ok("-p p.xml -n 4 --set cpu.model=none --set adlib.runtime=%s "
                "--set adlib.%s.execute=1000 --set adlib.%s.message=300 --set "
                "adlib.%s.element=10 " SUITE " timing 400",
                name, name, name, name);
        CHECK_NEAR(1e6 * value_of("halo"), halo + 2 * 10 * packed, 1e-6);
        CHECK_NEAR(1e6 * value_of("broadcast"), execute + 2 * hop + 3 * packed, 1e-6);
        CHECK_NEAR(1e6 * value_of("sum"), execute + 4 * hop + 7 * packed, 1e-6);
        CHECK_NEAR(1e6 * value_of("copy"), execute + 100 * element, 1e-6);
    }
}

TEST(building_costs_the_same_at_any_size_and_sends_nothing)
{
    exec_ok("-p t3e -n 4 " SUITE " timing 480");
    double build = value_of("build");
    double messages = value_of("messages");
    CHECK(build > 0 && value_of("stack.adlib.build") > 0);
    exec_ok("-p t3e -n 4 " SUITE " timing 48000000");
    CHECK_NEAR(value_of("build"), build, 1e-6);
    /* Executing, which the large run leaves out, took one message for each peer and step. */
    CHECK_EQUAL(messages - value_of("messages"), 3 + 3 + 6 + 4 * 2);
}

TEST(a_cost_without_effect_is_pointed_out)
{
    const char *command = "orrery exec -p t3e -n 2 --set";
    CHECK_HAS(shell("%s adlib.java.block=1 adlib-collective", command).err,
              "adlib.java.block had no effect");
    CHECK_HAS(shell("%s adlib.native.request=1 adlib-collective", command).err,
              "request had no effect");
    CHECK_HAS(shell("%s adlib.runtime=java pingpong", command).err, "adlib.runtime had no effect");
}

static const char *const mistakes[][2] = {
    {"early", "adlib_rank was called before adlib_init"},
    {"twice", "adlib_init was called twice"},
    {"late", "adlib_sum was called after adlib_finalize"},
    {"grid", "adlib_grid: sides need 6 ranks, but the active group has 4"},
    {"no-group", "adlib_block: grid is not a group"},
    {"grid-dimension", "adlib_cyclic: dimension is 2; the grid's are 0 to 1"},
    {"coordinate", "adlib_restrict: coordinate is 2"},
    {"extent", "adlib_collapsed: extent is -1"},
    {"sizes", "adlib_irregular: sizes[1] is -1"},
    {"ghosts", "adlib_ghosts: range is cyclic"},
    {"same-dimension", "adlib_array: ranges 0 and 1 are both over dimension 0"},
    {"other-grid", "adlib_array: range 0 is over another grid"},
    {"huge", "adlib_array: the array is too large"},
    {"subscripts", "adlib_section: array has rank 2, and needs as many subscripts, not 1"},
    {"single", "adlib_section: subscript 1 is out of bounds: index 6 of an extent of 6"},
    {"span", "adlib_section: subscript 0 is out of bounds: index 10 of an extent of 8"},
    {"step", "adlib_section: subscript 0 has a step of 0"},
    {"loop", "ADLIB_FOR: the span is out of bounds: index -1"},
    {"index", "adlib_index: global is 0, which coordinate 0 holds and this rank does not"},
    {"at-type", "a has elements of another size"},
    {"at-beyond", "in dimension 0 of a is beyond this rank's block and ghost cells"},
    {"shape", "adlib_remap: to has shape [4, 6], but from has [8, 6]"},
    {"type", "adlib_remap: to is of ADLIB_DOUBLE, but from is of ADLIB_INT"},
    {"overlap", "adlib_remap: to overlaps from"},
    {"alignment", "adlib_cshift: to is not aligned with from: its dimension 0 is in blocks of 1"},
    {"offset", "adlib_dot_product: right is not aligned with left"},
    {"dimension", "adlib_shift: dimension is 2, but from has rank 2"},
    {"mode", "adlib_skew: mode is 0"},
    {"amounts", "adlib_skew: amounts is of ADLIB_DOUBLE"},
    {"width", "adlib_write_halo: halo has widths 2 and 1 in dimension 0, but array has 1 and 1"},
    {"broadcast", "adlib_broadcast: from has an extent of 6 in dimension 1"},
    {"mask", "adlib_sum: mask is of ADLIB_INT"},
    {"logical", "adlib_count: from is of ADLIB_DOUBLE, but ADLIB_COUNT needs ADLIB_BOOL"},
    {"op", "adlib_scatter_combine: op is ADLIB_MAXLOC"},
    {"lines", "adlib_reduce_dim: to has shape [6], but from without dimension 1 has [8]"},
    {"bounds", "rank 3: adlib_gather: subscripts[1] is out of bounds at [5, 4]: index 6, where "
               "dimension 1 of from has an extent of 6"},
    {"format", "adlib_print: format has '%s'"},
    {"conversion", "adlib_print: format has %d for array 0, which is of ADLIB_DOUBLE"},
    {"conversions", "adlib_print: format has more conversions than there are arrays (1)"},
    {"no-array", "adlib_remap: from is not an array"},
    {"freed", "adlib_remap: from has been freed"},
    {"outside", "adlib_sum: from lies partly outside the active group"},
    {"stale", "adlib_execute: the array that this remap has as from has been freed"},
    {"freed-schedule", "adlib_execute: schedule is not one, or has been freed"},
    {"other-group", "adlib_execute: this remap was built while another group was active"},
    {"other-call", "adlib_sum: rank 1 is in another operation"},
    {"other-argument", "gave other arguments"},
    {"deadlock", "rank 0: adlib_sum, receiving from rank 1, any tag\n  rank 1: adlib_finalize"}};

TEST(a_mistake_is_reported_by_operation_and_argument)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        ran_t ran = shell("orrery exec -p t3e -n 4 " SUITE " %s", mistakes[i][0]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.err, mistakes[i][1]);
    }
}

UNLESS_SANITIZED(the_example_in_the_manual_runs_and_the_header_serves_cxx)
{
    CHECK_HAS(read_text(SOURCE_FOLDER "/docs/adlib.md"), strstr(read_text(EXAMPLE), "#include"));
    ran_t ran = shell("cp " EXAMPLE " a.cpp && orrery-cxx -O1 -Wall -Wshadow -Werror a.cpp && "
                      "orrery exec -p sp3 -n 2 ./a.out");
    /* By symmetry, the centre has a quarter of the one hot edge's temperature. */
    CHECK_HAS(ran.out, "\n   0.0  18.2  25.0  18.2   0.0\n");
    CHECK_HAS(read_text(SOURCE_FOLDER "/docs/adlib.md"), ran.out);
}
