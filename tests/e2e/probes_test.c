/* The probes against closed forms. Between two nodes of p.xml a packet takes 2 us, a byte 1 ns, and
 * a flop 1 ns. A message over 64 KiB takes an offer, an answer and a DMA, and its send ends when
 * the DMA's acknowledgement is back. */
#include "tests/harness/commands.h"

#define EXACT 1e-6
#define PACKET 2e-6
#define LONG_MESSAGE (4 * PACKET + 1e-3) /* of 1,000,000 bytes */

/* Drawing one for each metric would take longer than the runs. */
#define ONE_FIGURE "figures: [{x: ranks}]"

static void run_probe(const char *app, const char *params, const char *settings)
{
    write_cluster(2, "");
    const char *yaml = arena_printf(
        "{platform: p.xml, stack: mpi-host, app: %s, params: {%s}, set: {%s}, " ONE_FIGURE "}", app,
        params, settings);
    CHECK_EQUAL(run_scenario(yaml, "").status, 0);
}

/* Only the data is long enough to cost a copy, so the barrier is free. */
TEST(overhead_of_an_eager_message_is_its_copy)
{
    run_probe("overhead", "bytes: 10000, side: [send, receive], threshold: 10",
              "node.copy_bandwidth: 2GB/s");
    CHECK_NEAR(value_where("send", "overhead"), 5e-6, EXACT);
    CHECK_NEAR(value_where("receive", "overhead"), 5e-6, EXACT);
}

/* Without progress the work can hide the offer and the answer at most. */
TEST(a_host_driven_rendezvous_is_nearly_all_overhead)
{
    run_probe("overhead", "bytes: 1000000, side: [send, receive]", "");
    for (const char *const *side = (const char *const[]){"send", "receive", NULL}; *side; side++) {
        double overhead = value_where(*side, "overhead");
        double base = value_where(*side, "base_t");
        CHECK(overhead > LONG_MESSAGE - 3 * PACKET && overhead < LONG_MESSAGE + 1e-9);
        CHECK(base >= LONG_MESSAGE && base < 1.02 * LONG_MESSAGE);
        CHECK_NEAR(value_where(*side, "availability"), 100 * (1 - overhead / base), 1e-4);
    }
}

/* The next barrier's message interrupts the work of every loop but the last of a round. */
TEST(overhead_does_not_depend_on_the_number_of_loops)
{
    run_scenario(
        "{platform: qsnet, stack: mpi-offload, set: {offload.processor: host}, app: overhead,"
        " params: {side: receive, iterations: [2, 20]}, " ONE_FIGURE "}",
        "");
    CHECK_NEAR(value_where(",2,overhead", "overhead"), value_where(",20,", "overhead"), EXACT);
}

/* With no latency a loop takes 1,000 ns more than its work of 2, 4, 8... ns. */
TEST(base_t_is_the_mean_of_the_flat_rounds)
{
    run_probe("overhead", "bytes: 1000, base_threshold: [1, 1.02, 1.05]",
              "link.latency: 0s, mpi.eager_limit: 100B");
    CHECK_NEAR(value_where(",1,base_t", "base_t"), 1002e-9, EXACT);
    CHECK_NEAR(value_where(",1.02,", "base_t"), 1000e-9 + (2 + 4 + 8 + 16) * 1e-9 / 4, EXACT);
    CHECK_NEAR(value_where(",1.05,", "base_t"), 1000e-9 + (2 + 4 + 8 + 16 + 32) * 1e-9 / 5, EXACT);
    CHECK_NEAR(value_of("overhead"), 1000e-9, EXACT);
}

TEST(work_outside_mpi_leaves_the_wait_of_a_host_driven_rendezvous)
{
    run_probe("post-work-wait", "bytes: 1000000, work: 5ms, side: [both, receive, send]",
              "cpu.speed: 3Gflop/s");
    /* Only the offer has crossed. */
    CHECK_NEAR(value_where("both", "wait"), LONG_MESSAGE - PACKET, EXACT);
    CHECK_NEAR(value_where("both", "wait_left"), 100 * (1 - PACKET / LONG_MESSAGE), EXACT);
    CHECK_NEAR(value_where("both", "elapsed"), 5e-3 + LONG_MESSAGE - PACKET, EXACT);
    /* A receiver needs no acknowledgement, and a sender that works alone finds the answer there. */
    CHECK_NEAR(value_where("receive", "wait"), LONG_MESSAGE - 2 * PACKET, EXACT);
    CHECK_NEAR(value_where("send", "wait"), LONG_MESSAGE - 2 * PACKET, EXACT);
}

TEST(tests_during_the_work_move_the_rendezvous)
{
    run_probe("post-work-wait", "bytes: 1000000, work: 6ms, tests: [1, 2]", "mpi.poll_time: 1us");
    /* The first test sends the answer, and the second starts the DMA. */
    CHECK_NEAR(value_where(",1,wait", "wait"), LONG_MESSAGE - 2 * PACKET, EXACT);
    CHECK_EQUAL(value_where(",2,wait", "wait_left"), 0);
    CHECK_NEAR(value_where(",2,elapsed", "elapsed"), 6e-3 + 2 * 1e-6, EXACT);
}

TEST(an_eager_message_is_paid_for_in_the_post)
{
    run_probe("post-work-wait", "bytes: 1000, side: send", "mpi.send_overhead: 3us");
    CHECK_NEAR(value_of("post"), 3e-6, EXACT);
    CHECK_EQUAL(value_of("wait_left"), 0);
}

TEST(only_offload_finishes_a_long_message_during_the_work)
{
    run_scenario("{platform: qsnet, stack: [mpi-offload, mpi-shmem, mpi-host], app: post-work-wait,"
                 " params: {bytes: 4MiB, work: 20ms}, " ONE_FIGURE "}",
                 "");
    CHECK(value_where("mpi-offload", "wait_left") < 1);
    CHECK(value_where("mpi-shmem", "wait_left") > 80);
    CHECK(value_where("mpi-host", "wait_left") > 80);
}

TEST(simgrids_mpi_leaves_no_wait)
{
    write_cluster(2, "");
    run_scenario("{platform: p.xml, stack: smpi, app: post-work-wait,"
                 " params: {side: send, bytes: [1000, 1000000]}, " ONE_FIGURE "}",
                 "");
    CHECK_EQUAL(value_where(",1000,", "wait_left"), 0);
    CHECK_EQUAL(value_where(",1000000,", "wait_left"), 0);
}

/* Every answer comes within a slice, so each slice is followed by a window of receives and sends.
 */
TEST(rare_polls_move_one_window_in_each_slice)
{
    run_probe("polling", "bytes: 1000, window: 3, interval: 100us",
              "mpi.send_overhead: 2us, mpi.recv_overhead: 3us");
    double cycle = 100e-6 + 3 * (2e-6 + 3e-6);
    CHECK_NEAR(value_of("bandwidth"), 2 * 3 * 1000 / cycle, EXACT);
    CHECK_NEAR(value_of("availability"), 100 * 100e-6 / cycle, EXACT);
}

TEST(frequent_polls_fill_the_link_and_cost_their_time)
{
    run_probe("polling", "bytes: 50000, window: 8, iterations: 20, interval: 1us",
              "mpi.poll_time: 250ns");
    CHECK_NEAR(value_of("bandwidth"), 2 * 1e9, 0.03);
    CHECK_NEAR(value_of("availability"), 100 * 1e-6 / (1e-6 + 250e-9), 0.01);
}

TEST(each_posted_receive_ahead_of_the_match_costs_one_step)
{
    run_probe("queue", "bytes: 1000, length: [0, 4096], fraction: [0, 0.25, 1]",
              "mpi.match_time: 10ns");
    CHECK_NEAR(value_where(",0,1,latency", "latency"), PACKET + 1e-6, EXACT);
    CHECK_NEAR(value_where(",4096,0,", "latency"), PACKET + 1e-6, EXACT);
    CHECK_NEAR(value_where(",4096,0.25,", "latency"), PACKET + 1e-6 + 1024 * 10e-9, EXACT);
    CHECK_NEAR(value_where(",4096,1,", "latency"), PACKET + 1e-6 + 4096 * 10e-9, EXACT);
}

/* Ten steps are far shorter than a flight, and would vanish if they could hide in one. */
TEST(each_unexpected_message_costs_one_step)
{
    run_probe("queue", "queue: unexpected, bytes: [8, 1000000], length: [0, 10, 4096]",
              "mpi.match_time: 10ns");
    for (const char *const *size = (const char *const[]){"8", "1000000", NULL}; *size; size++) {
        double empty = value_where(arena_printf(",%s,0,", *size), "latency");
        CHECK_NEAR(value_where(arena_printf(",%s,10,", *size), "latency") - empty, 100e-9, 1e-3);
        CHECK_NEAR(value_where(arena_printf(",%s,4096,", *size), "latency") - empty, 40.96e-6,
                   1e-3);
    }
    /* The message passes over the receive of the signal that follows it. */
    CHECK_NEAR(value_where(",8,0,", "latency"), PACKET + 8e-9 + 10e-9, EXACT);
}

/* The NIC searches while the host goes on, which is where a search could hide. */
TEST(a_search_on_the_nic_is_timed_in_full)
{
    write_cluster(2, "");
    run_scenario(
        "{platform: p.xml, stack: mpi-offload, app: queue, set: {offload.match_time: 100ns},"
        " params: {queue: unexpected, length: [0, 10]}, " ONE_FIGURE "}",
        "");
    CHECK_NEAR(value_where(",10,", "latency") - value_where(",0,", "latency"), 1e-6, 1e-3);
}

TEST(a_long_window_of_stream_gives_the_steady_message_rate)
{
    run_probe("stream", "bytes: 8, window: 1024", "mpi.send_overhead: 1us");
    CHECK_NEAR(value_of("rate"), 1e6, 0.01);
}

TEST(every_probe_runs_among_idle_ranks_with_empty_messages_and_on_smpi)
{
    write_cluster(5, "");
    ran_t ran = run_scenario(
        ONE_FIGURE
        "\nplatform: p.xml\nranks: 5\nparams: {peer: 3}\n"
        "cases: [{stack: mpi-host, bytes: 0}, {stack: smpi, bytes: 100000}]\nexperiments:\n"
        "  send: {app: overhead}\n"
        "  receive: {app: overhead, params: {side: receive}}\n"
        "  wait: {app: post-work-wait, params: {tests: 2}}\n"
        "  poll: {app: polling}\n"
        "  posted: {app: queue}\n"
        "  unexpected: {app: queue, params: {queue: unexpected}}\n",
        "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_NEAR(value_where("posted,p.xml,mpi-host", "latency"), PACKET, EXACT);
    CHECK_NEAR(value_where("wait,p.xml,smpi", "elapsed"), 0.1, 0.01);
}

TEST(a_probe_that_cannot_measure_says_why)
{
    static const char *const cases[][2] = {
        {"--set cpu.model=none overhead", "set cpu.model to counted"},
        {"--set cpu.model=none -s smpi overhead", "set cpu.model to counted"},
        {"--set cpu.model=none post-work-wait", "set cpu.model to counted"},
        {"--set cpu.model=none polling", "set cpu.model to counted"},
        {"queue --queue unexpected --fraction 0.5", "leave fraction at 1"}};
    write_cluster(2, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran = shell("orrery exec -p p.xml -n 2 %s", cases[i][0]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.err, cases[i][1]);
    }
}
