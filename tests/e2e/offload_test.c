/* mpi-offload against closed forms. A packet crosses two links of p.xml, in 2 us, at 1 GB/s. */
#include "tests/harness/commands.h"

#define EXACT 1e-6
#define ON_CLUSTER "platform: p.xml\nstack: mpi-offload\n"

TEST(each_protocol_takes_the_sum_of_its_parts)
{
    write_cluster(2, "");
    run_scenario(ON_CLUSTER
                 "app: pingpong\nparams: {bytes: [64, 288, 289, 100000]}\n"
                 "set: {mpi.send_overhead: 10us, offload.command_time: 300ns, dma.startup: 5us,\n"
                 "      offload.packet_time: 400ns, nic.send_overhead: 100ns}",
                 "");
    double envelope = 10e-6 + 100e-9 + 300e-9 + 2e-6 + 400e-9;
    CHECK_NEAR(value_where(",64,", "latency"), envelope + 64e-9, EXACT);
    CHECK_NEAR(value_where(",288,", "latency"), envelope + 5e-6 + 288e-9, EXACT);
    CHECK_NEAR(value_where(",289,", "latency"), envelope + 2 * 2e-6 + 5e-6 + 289e-9, EXACT);
    CHECK_NEAR(value_where(",100000,", "latency"), envelope + 2 * 2e-6 + 5e-6 + 100e-6, EXACT);
}

/* The transfer takes 1 ms and the work 5 ms. */
TEST(hiding_a_transfer_takes_both_overlap_and_progress)
{
    write_cluster(2, "");
    run_scenario(ON_CLUSTER "app: post-work-wait\nparams: {bytes: 1000000, work: 5ms}\n"
                            "set: {offload.processor: [nic, host], offload.overlap: [no, yes],\n"
                            "      offload.progress: [calls, independent]}",
                 "");
    for (int on_nic = 0; on_nic < 2; on_nic++) {
        const char *processor = on_nic ? "nic" : "host";
        CHECK_NEAR(value_where(arena_printf("%s,yes,independent", processor), "elapsed"), 5e-3,
                   EXACT);
        CHECK_NEAR(value_where(arena_printf("%s,yes,calls", processor), "elapsed"), 6e-3, 2e-3);
        CHECK_NEAR(value_where(arena_printf("%s,no,calls", processor), "elapsed"), 6e-3, 2e-3);
        /* Without overlap the transfer ends in time, but stretches the work. */
        const char *stretched = arena_printf("%s,no,independent", processor);
        CHECK_NEAR(value_where(stretched, "elapsed"), 5e-3 + 1e-3 + 2e-6, EXACT);
        CHECK(value_where(stretched, "wait_left") < 1);
    }
}

TEST(overlap_without_progress_needs_a_call_during_the_work)
{
    write_cluster(2, "");
    exec_ok("-p p.xml -s mpi-offload -n 2 --set offload.progress=calls post-work-wait "
            "--bytes 1000000 --work 5ms --tests 4");
    CHECK_NEAR(value_of("elapsed"), 5e-3, 1e-3);
}

TEST(progress_on_the_host_costs_an_interrupt_or_a_hand_over)
{
    write_cluster(2, "");
    run_scenario(ON_CLUSTER
                 "app: post-work-wait\nparams: {bytes: 1000000, work: 5ms}\n"
                 "set: {offload.processor: host, offload.interrupt_time: 70us,\n"
                 "      offload.thread_time: 1us, offload.host_progress: [interrupt, thread]}",
                 "");
    CHECK_NEAR(value_where("interrupt", "elapsed"), 5e-3 + 70e-6, EXACT);
    CHECK_NEAR(value_where("thread", "elapsed"), 5e-3 + 2 * 1e-6, EXACT);
}

TEST(a_queue_entry_costs_its_processor_and_more_if_it_has_spilled)
{
    static const char *const queues[] = {"posted", "unexpected"};
    write_cluster(2, "");
    run_scenario(ON_CLUSTER
                 "app: queue\nparams: {queue: [posted, unexpected], length: [100, 200]}\n"
                 "set: {offload.match_time: 300ns, mpi.match_time: 20ns}\nvariants:\n"
                 "  nic: {}\n  host: {offload.processor: host}\n"
                 "  full: {offload.memory: 0, offload.spill_time: 1us}",
                 "");
    static const struct {
        const char *variant;
        double cost;
    } cases[] = {{"nic", 300e-9}, {"host", 20e-9}, {"full", 1300e-9}};
    for (size_t i = 0; i < G_N_ELEMENTS(queues) * G_N_ELEMENTS(cases); i++) {
        const char *row = arena_printf("%s,%s", cases[i / 2].variant, queues[i % 2]);
        CHECK_NEAR(value_where(arena_printf("%s,200,", row), "latency") -
                       value_where(arena_printf("%s,100,", row), "latency"),
                   100 * cases[i / 2].cost, EXACT);
    }
    CHECK(value_where("full", "stack.short_of.memory") >= 100);
    CHECK(isnan(value_where("nic,", "stack.short_of.memory")));
}

TEST(a_full_command_queue_stalls_the_rank_and_is_named)
{
    write_cluster(2, "");
    run_scenario(ON_CLUSTER
                 "app: halo\nranks: 2\n"
                 "params: {bytes: 8, dimensions: 1, flops: 1e6, overlap: yes, iterations: 1}\n"
                 "set: {offload.command_time: 10us, offload.commands: [1, 4]}",
                 "");
    /* Of four commands, the last gets room when the NIC takes up the third. */
    CHECK_NEAR(value_where(",2,1,", "step"), 1e-3 + 2 * 10e-6, EXACT);
    CHECK_NEAR(value_where(",2,4,", "step"), 1e-3, EXACT);
    CHECK(value_where(",2,1,", "stack.short_of.commands") > 0);
    CHECK(isnan(value_where(",2,4,", "stack.short_of.commands")));
}

/* Each DMA is slower than the links, so a NIC with one engine takes twice as long for two. */
TEST(fetches_wait_for_a_dma_engine)
{
    write_cluster(3, "");
    run_scenario(ON_CLUSTER
                 "app: halo\nranks: 3\nparams: {bytes: 1000000, dimensions: 1, iterations: 1}\n"
                 "set: {dma.bandwidth: 100MB/s, offload.dma_engines: [1, 2]}",
                 "");
    CHECK_NEAR(value_where(",3,1,", "step"), 20e-3, 5e-3);
    CHECK_NEAR(value_where(",3,2,", "step"), 10e-3, 5e-3);
    CHECK_EQUAL(value_where(",3,1,", "stack.short_of.dma_engines"), 3);
}

TEST(the_hardware_barrier_takes_one_crossing_whatever_the_ranks)
{
    write_cluster(16, "");
    run_scenario("platform: p.xml\nstack: [mpi-offload, mpi-host]\napp: collective\nranks: 16\n"
                 "params: {op: barrier}\nset: {hardware.barrier: yes, hardware.barrier_time: 3us}",
                 "");
    CHECK_NEAR(value_where("mpi-offload", "latency"), 2e-6 + 3e-6, EXACT);
    CHECK_EQUAL(value_where("mpi-offload", "calls.barrier.hardware"), 1);
    CHECK_NEAR(value_where("mpi-host", "latency"), 4 * 2e-6, EXACT);
}

TEST(barriers_of_two_communicators_do_not_meet_in_the_hardware)
{
    CHECK_HAS(shell("orrery exec -p qsnet -n 4 $PROGRAMS/failing crossed").err,
              "deadlock: 4 of 4 ranks wait");
}

/* The first interrupt and the transfer delay the work; the second interrupt falls within that. */
TEST(delays_do_not_depend_on_how_a_computation_is_sliced)
{
    write_cluster(3, "");
    for (int slices = 1; slices <= 100; slices *= 100) {
        exec_ok(
            "-p p.xml -s mpi-offload -n 3 --set offload.processor=host --set offload.overlap=no "
            "--set offload.interrupt_time=70us --set core.clock=1e6GHz $PROGRAMS/behaviour slices "
            "%d",
            slices);
        CHECK_NEAR(value_of("time"), 5e-3 + 70e-6 + 1e-3 + 2e-6, 1e-3);
    }
}

TEST(only_settings_that_this_stack_ignores_are_reported)
{
    ran_t ran = shell("orrery exec -p qsnet -n 2 --ppn 2 --set nic.send_overhead=1us "
                      "--set nic.queue_depth=2 --set hardware.broadcast=no collective --op bcast");
    CHECK_LACKS(ran.err, "nic.send_overhead had no effect");
    CHECK_HAS(ran.err, "nic.queue_depth had no effect");
    CHECK_HAS(ran.err, "hardware.broadcast had no effect");
}
