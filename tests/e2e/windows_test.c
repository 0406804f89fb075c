/* One-sided calls against closed forms. A packet crosses two links of p.xml, in 2 us, at 1 GB/s. */
#include "tests/harness/commands.h"

#define PROGRAM BUILD_FOLDER "/tests/programs/windows"
#define EXACT 1e-6

static const double way = 2e-6, word = 8e-9, bulk = 100e-6;
static const double order = 48e-9; /* its bytes in a message */
static const double away = 5e-3;

static void run(const char *args, const char *more)
{
    write_cluster(3, "");
    ran_t ran = run_scenario(
        arena_printf("{platform: p.xml, program: " PROGRAM ", args: %s, %s}", args, more), "");
    CHECK_EQUAL(ran.status, 0);
}

TEST(the_nic_serves_a_target_that_is_outside_mpi)
{
    const double send = 1e-6, command = 0.3e-6, packet = 0.4e-6, dma = 5e-6, pass = 50e-6;
    const double trip = send + command + way + packet + way;
    run("own sleeps", "ranks: 2, stack: mpi-offload, set: {cpu.model: none, dma.startup: 5us, "
                      "mpi.send_overhead: 1us, offload.command_time: 300ns, "
                      "offload.packet_time: 400ns, node.copy_bandwidth: 2GB/s}");
    CHECK_NEAR(value_of("lock"), trip, EXACT);
    CHECK_NEAR(value_of("put"), send + word / 2 + trip, EXACT);
    CHECK_NEAR(value_of("get"), trip + word, EXACT);
    CHECK_NEAR(value_of("atomic"), trip + 2 * word + 2 * word / 2, EXACT);
    CHECK_NEAR(value_of("long_put"), trip + dma + bulk, EXACT);
    CHECK_NEAR(value_of("long_get"), trip + dma + bulk, EXACT);
    CHECK_NEAR(value_of("long_update"), trip + dma + bulk + pass, EXACT);
    CHECK_NEAR(value_of("unlock"), trip, EXACT);
}

TEST(a_host_serves_only_in_its_next_call)
{
    run("own sleeps", "ranks: 2, set: {cpu.model: none}, variants: {host: {stack: mpi-host}, "
                      "calls: {stack: mpi-offload, offload.progress: calls}, "
                      "slots: {stack: mpi-shmem}}");
    CHECK_NEAR(value_where("mpi-host", "lock"), away + way, EXACT);
    CHECK_NEAR(value_where("mpi-host", "put"), 2 * way + 2 * order + word, EXACT);
    CHECK_NEAR(value_where("mpi-host", "get"), 2 * way + order + word, EXACT);
    CHECK_NEAR(value_where("mpi-host", "long_get"), 4 * way + order + bulk, EXACT);
    CHECK_NEAR(value_where("mpi-offload", "lock"), away + way, EXACT);
    CHECK_NEAR(value_where("mpi-shmem", "lock"), away + way, 1e-4);
}

TEST(a_target_that_computes_is_not_taken_to_spin)
{
    run("own computes", "ranks: 2, stack: [mpi-host, mpi-offload]");
    CHECK(value_where("mpi-host", "away") > 100 * way);
    CHECK_NEAR(value_where("mpi-host", "lock"), value_where("mpi-host", "away") + way, 1e-2);
    CHECK_NEAR(value_where("mpi-offload", "lock"), 2 * way, 0.2);
}

TEST(a_shared_window_needs_no_call_of_its_target)
{
    const double latency = 1e-6, poll = 0.1e-6;
    run("shared sleeps",
        "ranks: 2, ppn: 2, set: {cpu.model: none, node.latency: 1us, node.copy_bandwidth: 1GB/s}");
    CHECK_NEAR(value_of("lock"), latency, EXACT);
    CHECK_NEAR(value_of("put"), latency + word + poll, EXACT);
    CHECK_NEAR(value_of("long_get"), latency + bulk + poll, EXACT);
}

TEST(a_flush_waits_for_its_own_target_alone)
{
    run("own bystander", "ranks: 3, set: {cpu.model: none}");
    CHECK_NEAR(value_of("put"), 2 * way + 5 * order + word, EXACT);
}

/* Each flag is there `flight` after it was set, at the end of a spin of 1 ms. */
static void check_spins(const char *args, const char *more, double flight)
{
    static const char *const loops[] = {"bare", "syncing", "flushing"};
    const double poll = 0.1e-6, tick = 1e-9; /* to which a sleep is rounded */
    run(args,
        arena_printf("ranks: 2, set: {timeout: 100s, cpu.model: [counted, measured, none]}, %s",
                     more));
    /* Under `measured`, a busy host may bring rank 1 to its loop after the flag is set. */
    CHECK(value_where("counted", "rounds") > 0 && value_where("none", "rounds") > 0);
    CHECK(fabs(value_where("none", "bare") - flight) < tick);
    CHECK(fabs(value_where("none", "yielding") - flight - 0.5e-6) < 0.5e-6 + tick);
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        double late = value_where("counted", loops[i]) - flight;
        harness_set_context(arena_printf("%s, %s: %s", args, more, loops[i]));
        CHECK(late >= 0 && late < 0.5e-6 + (i == 0 ? 1e-3 / 32 : 0));
        CHECK(fabs(value_where("none", loops[i]) - flight) < poll + tick);
        CHECK(value_where("measured", loops[i]) < 0.4); /* when rank 0 next calls MPI */
    }
}

TEST(a_spin_ends_soon_after_its_flag_is_set)
{
    check_spins("own spins", "stack: mpi-host", way + order + word);
    check_spins("own spins", "stack: mpi-offload", way + word);
    check_spins("shared spins", "ppn: 2", 0);
}

/* A rank sends two locks, a put and two unlocks, and three replies. The rest is five collectives of
 * eight rounds. */
TEST(locking_all_ranks_sends_nothing_to_those_that_are_not_used)
{
    exec_ok("-p infiniband -n 256 --ppn 1 --set cpu.model=none " PROGRAM " own ring");
    CHECK_EQUAL(value_of("messages"), 256 * (8 + 5 * 8));
}
