/* mpi-shmem and mpi-t3d against closed forms. A packet crosses two links of p.xml, in 2 us. */
#include "tests/harness/commands.h"

#define EXACT 1e-6
#define FREE_BYTES "link.bandwidth: 1e21B/s"

TEST(each_protocol_takes_its_number_of_trips)
{
    static const struct {
        const char *row;
        int trips;
    } cases[] = {{"mpi-shmem,pingpong,2,in-order,255,", 1},
                 {"mpi-shmem,pingpong,2,in-order,1000,", 1},
                 {"mpi-shmem,pingpong,2,in-order,1001,", 3},
                 {"mpi-t3d,pingpong,2,in-order,255,", 1},
                 {"mpi-t3d,pingpong,2,in-order,256,", 3},
                 /* Each fence waits for an acknowledgement. */
                 {"mpi-shmem,pingpong,2,any-order,255,", 3},
                 {"mpi-shmem,pingpong,2,any-order,1001,", 5},
                 {"mpi-t3d,pingpong,2,any-order,255,", 3},
                 {"mpi-t3d,pingpong,2,any-order,256,", 7}};
    write_cluster(2, "");
    run_scenario("{platform: p.xml, stack: [mpi-shmem, mpi-t3d], app: pingpong, set: {" FREE_BYTES
                 ", mpi.eager_limit: 1000, nic.ordering: [in-order, any-order]},"
                 " params: {bytes: [255, 256, 1000, 1001]}}",
                 "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_set_context(cases[i].row);
        CHECK_NEAR(value_where(cases[i].row, "latency"), cases[i].trips * 2e-6, EXACT);
    }
}

TEST(a_short_message_is_copied_twice_and_a_long_one_never)
{
    write_cluster(2, "");
    run_scenario(
        "{platform: p.xml, stack: mpi-shmem, app: pingpong, params: {bytes: [800, 100000]},"
        " set: {node.copy_bandwidth: 100MB/s, mpi.send_overhead: 3us, "
        "mpi.recv_overhead: 4us}}",
        "");
    /* On the wire a header has 64 bytes, and the flag that frees a slot or ends a send has 8. */
    CHECK_NEAR(value_where(",800,", "latency"), 7e-6 + 2e-6 + 864e-9 + 2 * 8e-6, EXACT);
    CHECK_NEAR(value_where(",100000,", "latency"), 7e-6 + 6e-6 + 64e-9 + 100e-6, EXACT);
}

TEST(polling_and_memory_grow_with_the_ranks)
{
    write_cluster(64, "");
    run_scenario("{platform: p.xml, stack: [mpi-shmem, mpi-t3d], app: pingpong, ranks: [3, 63],"
                 " set: {" FREE_BYTES ", ring.poll_time: 10ns, ring.depth: 4, ring.packet: 1000}}",
                 "");
    CHECK_NEAR(value_where("mpi-shmem,pingpong,3,", "latency"), 2e-6 + 2 * 10e-9, EXACT);
    CHECK_NEAR(value_where("mpi-shmem,pingpong,63,", "latency"), 2e-6 + 32 * 10e-9, EXACT);
    CHECK_NEAR(value_where("mpi-t3d,pingpong,63,", "latency"), 2e-6 + 32 * 10e-9, EXACT);
    CHECK_EQUAL(value_where("mpi-shmem,pingpong,63,", "stack.memory"), 63 * 4 * (1000 + 64 + 8));
    CHECK_EQUAL(value_where("mpi-t3d,pingpong,63,", "stack.memory"), 63 * (256 + 64 + 8));
}

/* A slot is free again one round trip after it was filled, and a last trip acknowledges. */
TEST(a_ring_carries_its_depth_in_each_round_trip)
{
    write_cluster(2, "");
    run_scenario("{platform: p.xml, stack: mpi-shmem, app: stream, set: {" FREE_BYTES
                 ", ring.depth: [1, 4, 64]}, params: {bytes: 8, window: 64, iterations: 1}}",
                 "");
    CHECK_NEAR(value_where(",2,1,", "rate"), 1 / 4e-6, EXACT);
    CHECK_NEAR(value_where(",2,4,", "rate"), 4 / 4e-6, EXACT);
    CHECK_NEAR(value_where(",2,64,", "rate"), 64 / 4e-6, EXACT);
}

TEST(slots_that_are_not_in_use_take_no_memory_on_the_host)
{
    exec_ok("-p t3e -s mpi-shmem -n 512 --set ring.depth=1024 --set ring.packet=1MiB collective");
    CHECK(value_of("stack.memory") > 0x1p39);
}

TEST(a_ring_setting_on_another_stack_is_reported)
{
    CHECK_HAS(shell("orrery exec -p t3e -s mpi-t3d -n 2 --set ring.depth=4 pingpong").err,
              "ring.depth had no effect: nothing that ran");
}

TEST(a_rank_that_is_busy_when_the_last_one_finalizes_still_ends)
{
    write_cluster(2, "");
    exec_ok("-p p.xml -s mpi-shmem -n 2 --set nic.recv_overhead=10us $PROGRAMS/behaviour late");
    CHECK(value_of("time") > 12e-6);
}

TEST(testsome_looks_for_more_when_a_request_is_done_already)
{
    exec_ok("-p qsnet -s mpi-shmem -n 2 $PROGRAMS/behaviour testsome");
    CHECK_EQUAL(value_of("messages"), 2);
}
