/* The NIC's pipeline and the many-core node, against closed forms. */
#include "tests/harness/commands.h"

#define PIPELINE                                                                                   \
    "--set nic.fetch_time=5us --set nic.pipeline=1000 --set nic.pipeline_bandwidth=100MB/s --set " \
    "mpi.register_time=7us"
#define NODE "--set node.cores=64 --set node.latency=1us --set node.bandwidth=1GB/s"

static double measure(const char *arguments, const char *metric)
{
    write_cluster(4, "");
    exec_ok("-p p.xml %s", arguments);
    return value_of(metric);
}

TEST(the_pipeline_adds_latency_but_holds_up_no_stream)
{
    CHECK_NEAR(measure(PIPELINE " -- pingpong --bytes 64", "latency"), 2e-6 + 64e-9 + 640e-9, 1e-9);
    CHECK_NEAR(measure(PIPELINE " -- pingpong --bytes 2000", "latency"), (2 + 2 + 5 + 10) * 1e-6,
               1e-9);
    CHECK_NEAR(measure(PIPELINE " -- pingpong --bytes 100000", "latency"),
               (3 * 2 + 100 + 5 + 10 + 7) * 1e-6, 1e-9);
    CHECK_NEAR(
        measure(PIPELINE " -- benchmark --op stream --bytes 2000 --window 1000", "bandwidth"), 1e9,
        0.01);
}

TEST(an_eager_message_within_a_node_pays_for_each_copy)
{
    CHECK_NEAR(measure(NODE " --ppn 2 --set node.queue_bandwidth=500MB/s -- pingpong --bytes 1000",
                       "latency"),
               (1 + 1 + 2 * 2) * 1e-6, 1e-9);
}

/* It reads and writes each byte, and the pair divide the shared cache. */
TEST(a_long_message_is_copied_at_the_rate_of_each_level_that_holds_a_part)
{
    const char *levels =
        NODE " --ppn 2 --set node.eager_limit=100 --set node.copy_bandwidth=500MB/s "
             "--set cache.l2=8000 --set node.shared_cache=8000 --set core.clock=1GHz "
             "--set cache.l3_bandwidth=0.5 --set cpu.memory_bandwidth=200MB/s";
    double copying = (4 * 2 + 2 * 4 + 3 * 10) * 1e-6;
    CHECK_NEAR(measure(arena_printf("%s -- pingpong --bytes 9000", levels), "latency"),
               3e-6 + copying, 1e-9);
    CHECK_NEAR(
        measure(arena_printf("%s -- benchmark --op stream --bytes 9000", levels), "bandwidth"),
        9000 / copying, 0.002);
}

TEST(binding_decides_which_messages_cross_a_socket)
{
#define SOCKETS NODE " -n 4 --ppn 4 --set node.sockets=2 --set node.socket_latency=3us "
    CHECK_NEAR(measure(SOCKETS "-- pingpong --bytes 0 --peer 3", "latency"), 1e-6, 1e-9);
    CHECK_NEAR(
        measure(SOCKETS "--set node.binding=spread -- pingpong --bytes 0 --peer 1", "latency"),
        1e-6, 1e-9);
    CHECK_NEAR(
        measure(SOCKETS "--set node.binding=spread -- pingpong --bytes 0 --peer 2", "latency"),
        4e-6, 1e-9);
}

/* Each rank copies its vector, receives 2 (p - 1) / p of it, and reduces half of that. A copy moves
 * each byte twice, and a reduction three times. */
TEST(a_long_allreduce_is_bound_by_the_nodes_memory)
{
    double passes = 2 + (2 * 2 + 3) * 7.0 / 8;
    CHECK_NEAR(measure(NODE
                       " -n 8 --ppn 8 --set mpi.tuning=many-core --set node.eager_limit=1 "
                       "--set memory.bandwidth=100MB/s -- benchmark --op allreduce --bytes 1MB",
                       "latency"),
               8 * passes * 1e-2, 0.01);
    CHECK_EQUAL(value_of("calls.allreduce.nearest-first"), 1);
}

TEST(a_many_core_tree_has_radix_four_and_bruck_pays_for_each_block)
{
    CHECK_NEAR(measure(NODE " -n 64 --ppn 64 --set mpi.tuning=many-core -- collective --op barrier",
                       "latency"),
               2 * 3 * 1e-6, 1e-9);
    double plain = measure("-n 8 --ppn 2 -- collective --op alltoall", "latency");
    CHECK_NEAR(
        measure("-n 8 --ppn 2 --set mpi.block_time=1us -- collective --op alltoall", "latency") -
            plain,
        (3 * 2 * 4 + 8) * 1e-6, 1e-6);
}

TEST(the_dragonfly_grows_by_routers_and_then_by_groups)
{
    run_scenario("platform: dragonfly\napp: pingpong\nranks: [2, 20, 300]", "");
    CHECK_HAS(read_text("out/report.html"), "1x1x1x8, 1x1x3x8, 3x1x16x8");
}
