/* The counted model against closed forms. The clock is 1 GHz, so a cycle is a nanosecond. */
#include "tests/harness/commands.h"

#define CACHES                                                                                     \
    "cache.l1=32KiB cache.l2=256KiB node.shared_cache=4MiB cache.l2_latency=12 "                   \
    "cache.l3_latency=40 memory.latency=150ns cpu.memory_bandwidth=2GB/s"

static double cycles(const char *settings, const char *loop)
{
    write_cluster(1, "");
    exec_ok("-p p.xml -n 1 --set core.clock=1GHz --set %s $PROGRAMS/loops %s",
            names_join(names_split(settings, " "), " --set "), loop);
    return value_of("most");
}

TEST(chains_take_their_latency_and_the_rest_their_units)
{
    CHECK_NEAR(cycles("core.width=4", "add-chain"), 1, 0.02);
    CHECK_NEAR(cycles("core.multiply_latency=7", "multiply-chain"), 7, 0.02);
    CHECK_NEAR(cycles("core.multipliers=2", "multiply"), 0.5, 0.02);
    CHECK_NEAR(cycles("core.divide=11", "divide"), 11, 0.02);
    CHECK_NEAR(cycles("core.width=2", "nothing"), 50.0 / 48 / 2, 0.02);
}

TEST(a_vector_that_is_wider_than_the_units_is_split)
{
    CHECK_NEAR(cycles("core.vector=16B", "vectors"), 1, 0.02);
    CHECK_NEAR(cycles("core.vector=8B", "vectors"), 2, 0.02);
}

TEST(a_host_with_only_a_speed_has_that_peak)
{
    write_cluster(1, "");
    exec_ok("-p p.xml -n 1 $PROGRAMS/loops multiply");
    CHECK_NEAR(value_of("most"), 2, 0.02); /* the adder has the other half of 1 Gflop/s */
    exec_ok("-p p.xml -n 1 --set cpu.speed=x4 $PROGRAMS/loops multiply");
    CHECK_NEAR(value_of("most"), 0.5, 0.02);
}

TEST(a_load_takes_the_latency_of_the_level_that_holds_its_line)
{
    CHECK_NEAR(cycles(CACHES, "chase 16384"), 4, 0.03);
    CHECK_NEAR(cycles(CACHES, "chase 131072"), 12, 0.03);
    CHECK_NEAR(cycles(CACHES, "chase 1048576"), 40, 0.03);
    CHECK_NEAR(cycles(CACHES, "chase 33554432"), 150, 0.03);
    CHECK_NEAR(cycles(CACHES " core.tlb=64 core.tlb_miss=100", "chase 33554432"), 150 + 100 + 12,
               0.05);
}

TEST(a_stream_costs_bandwidth_only_if_it_is_prefetched)
{
    CHECK_NEAR(cycles(CACHES, "stream 67108864"), 32, 0.03);
    CHECK_NEAR(cycles(CACHES " core.stream_share=0.5", "stream 67108864"), 64, 0.03);
    CHECK_NEAR(cycles(CACHES, "structs 16777216"), 32, 0.2);
    CHECK_NEAR(cycles(CACHES, "string 67108864"), 32, 0.05);
    CHECK_NEAR(cycles(CACHES " core.prefetch=no core.misses=2", "stream 67108864"), 150.0 / 2,
               0.03);
    CHECK_NEAR(cycles(CACHES " core.prefetch=no core.window=1 core.misses=1", "stream 67108864"),
               150, 0.03);
}

TEST(half_of_all_random_branches_are_mispredicted)
{
    double cheap = cycles("core.branch_penalty=10", "random 4000000");
    CHECK_NEAR(cycles("core.branch_penalty=110", "random 4000000") - cheap, 50, 0.05);
    CHECK(cycles("core.branch_penalty=110", "steady 4000000") < 3);
}

UNLESS_SANITIZED(a_new_page_costs_a_fault)
{
    CHECK_NEAR(cycles("memory.fault_time=1us", "pages 67108864"), 1000, 0.02);
}

UNLESS_SANITIZED(a_few_pages_of_a_large_block_cost_a_fault_each)
{
    write_text("a.c",
               "#include <stdlib.h>\n"
               "int main(void) { char *block = malloc(1 << 30);\n"
               "  for (long i = 1; i <= 50; i++) ((volatile char *)block)[i * 20000003] = 1;\n"
               "  for (volatile int i = 0; i < 10000; i++) {}\n"
               "  free(block); }\n");
    INSIST(shell("orrery-cc -O2 -o a a.c").status == 0);
    exec_ok("-p infiniband -n 2 --set memory.fault_time=1ms ./a");
    CHECK_NEAR(value_of("compute"), 51e-3, 0.03); /* and one for malloc's header */
}

TEST(libraries_are_not_free)
{
    CHECK(cycles("core.width=1", "libm") > 100);
}

UNLESS_SANITIZED(equal_work_takes_equal_time_on_any_number_of_nodes_and_any_network)
{
    exec_ok("-p infiniband -n 1 $PROGRAMS/loops heap");
    double alone = value_of("most");
    exec_ok("-p infiniband -n 24 --set net.latency=x50 $PROGRAMS/loops heap");
    CHECK_NEAR(value_of("least"), alone, 0.01);
    CHECK_NEAR(value_of("most"), alone, 0.01);
    exec_ok("-p infiniband -n 6 $PROGRAMS/loops mixed 20000");
    CHECK_NEAR(value_of("most"), value_of("least"), 0.005);
}

UNLESS_SANITIZED(work_that_depends_on_addresses_repeats_in_any_environment)
{
    const char *run = "orrery exec -p infiniband -n 3 -o out $PROGRAMS/loops heap 1 >/dev/null "
                      "2>&1 && cat out/results.csv";
    const char *first = shell("%s", run).out;
    CHECK_HAS(first, "most");
    CHECK_TEXT(
        shell("mkdir a-longer-name; export TMPDIR=$PWD/a-longer-name MORE=$(seq 999); %s", run).out,
        first);
}

UNLESS_SANITIZED(a_platform_that_is_measured_here_can_be_run)
{
    ran_t ran = shell("orrery calibrate --here --set core.width=3 -o here.xml");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "core.clock");
    CHECK_HAS(read_text("here.xml"), "\"core.width\" value=\"3\"");
    exec_ok("-p here.xml -n 1 $PROGRAMS/loops add-chain");
    CHECK(value_of("most") > 0.1 && value_of("most") < 10);
}
