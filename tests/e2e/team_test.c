/* The threads of a rank, against closed forms. */
#include "tests/harness/commands.h"

#define NODE "-p p.xml --set timeout=60s "
#define TEAM " $PROGRAMS/team "

static double metric_of(const char *name, const char *options, const char *part)
{
    write_cluster(2, "core='8'");
    exec_ok(NODE "%s" TEAM "%s", options, part);
    return value_of(name);
}

static double elapsed(const char *options, const char *part)
{
    return metric_of("elapsed", options, part);
}

TEST(threads_gain_as_far_as_their_rank_has_cores)
{
    CHECK_NEAR(elapsed("-n 1", "declared"), 8, 1e-3);
    CHECK_NEAR(elapsed("-n 1 --threads 4", "declared"), 2, 1e-3);
    CHECK_NEAR(value_of("cpu"), 8, 0.01);
    CHECK_NEAR(value_of("compute"), 2, 1e-3);
    CHECK_NEAR(elapsed("-n 1 --threads 32", "declared"), 1, 0.02);
    CHECK_NEAR(elapsed("-n 4 --ppn 4 --threads 4", "declared"), 4, 0.02);
    CHECK_NEAR(elapsed("-n 1", "declared 4"), 8, 0.02);
    CHECK_NEAR(elapsed("-n 16 --ppn 16", "declared 2"), 16, 0.02);
}

TEST(so_does_compiled_code_and_it_repeats_under_both_schedulers)
{
    double alone = elapsed("-n 1", "loop");
    CHECK_NEAR(elapsed("-n 1 --threads 8", "loop"), alone / 8, 0.02);
    const char *first = read_text("out/results.csv");
    elapsed("-n 1 --threads 8", "loop");
    CHECK_TEXT(read_text("out/results.csv"), first);
    double time = value_of("time");
    CHECK_EQUAL(metric_of("time", "-n 1 --threads 8 --set engine.scheduler=simgrid", "loop"), time);
}

TEST(chunks_and_tasks_go_to_the_thread_that_is_free_first)
{
    CHECK(metric_of("checks", "-n 1 --threads 4", "chunks") > 200);
    CHECK_NEAR(elapsed("-n 1 --threads 8", "tasks"), 8, 1e-3);
}

UNLESS_SANITIZED(a_triad_saturates_the_memory_as_with_ranks)
{
    const char *node = "--set cpu.memory_bandwidth=1GB/s --set memory.bandwidth=3GB/s --set "
                       "cache.l1=32KiB --set node.shared_cache=1MiB";
    double alone = elapsed(arena_printf("%s -n 1", node), "triad");
    double with_ranks = elapsed(arena_printf("%s -n 8 --ppn 8", node), "triad");
    CHECK(with_ranks > 2 * alone);
    CHECK_NEAR(elapsed(arena_printf("%s -n 1 --threads 8", node), "triad"), with_ranks, 0.05);
}

static const char *cores_with(const char *variables, const char *options)
{
    write_cluster(2, "core='8'");
    return shell("%s orrery exec " NODE "%s" TEAM "cores | sort", variables, options).out;
}

TEST(a_rank_sees_its_share_of_the_node_and_may_bind_its_threads)
{
    CHECK_TEXT(cores_with("", "-n 2 --ppn 2"), "0: 0 of 1\n1: 1 of 1\n");
    CHECK_TEXT(cores_with("OMP_NUM_THREADS=3", "-n 2 --ppn 2"), "0: 0 1 2 of 3\n1: 3 4 5 of 3\n");
    CHECK_TEXT(cores_with("", "-n 2 --ppn 2 --threads 2 --set node.binding=spread"),
               "0: 0 1 of 2\n1: 4 5 of 2\n");
    CHECK_TEXT(cores_with("OMP_PROC_BIND=master", "-n 2 --ppn 2 --threads 2"),
               "0: 0 0 of 2\n1: 2 2 of 2\n");
    CHECK_TEXT(cores_with("OMP_PLACES='{2},{0},{1}'", "-n 1 --threads 3"), "0: 2 0 1 of 3\n");
    CHECK_TEXT(cores_with("OMP_PLACES=sockets OMP_THREAD_LIMIT=2",
                          "-n 1 --threads 8 --set node.sockets=2"),
               "0: 0 4 of 8\n");
    CHECK_TEXT(cores_with("OMP_PLACES=cores OMP_PROC_BIND=close", "-n 4 --ppn 4 --threads 4"),
               "0: 0 0 1 1 of 2\n1: 2 2 3 3 of 2\n2: 4 4 5 5 of 2\n3: 6 6 7 7 of 2\n");
}

TEST(starting_and_waking_a_thread_take_their_parameters)
{
    const char *times = "-n 1 --threads 2 --set thread.create_time=3ms --set thread.wake_time=2ms";
    CHECK_NEAR(metric_of("start", times, "lock"), 3e-3, 0.01);
    CHECK_NEAR(value_of("wake"), 2e-3, 0.01);
}

#define FAR "--set node.sockets=8 --set node.latency=2us --set node.socket_latency=6us"

TEST(a_line_takes_half_a_message_to_move_between_two_cores)
{
    CHECK_NEAR(elapsed("-n 1 --threads 2 --set node.latency=8us", "atomics"), 1000 * (5e-6 + 4e-6),
               0.02);
    CHECK_NEAR(elapsed("-n 1 --threads 2 " FAR "", "atomics"), 1000 * (5e-6 + 4e-6), 0.02);
    /* The counter visits every core in turn, and the last one's store then reaches the others. */
    double barrier = metric_of("barrier", "-n 1 --threads 8 " FAR, "barriers");
    CHECK(barrier > 7 * 4e-6 && barrier < 10 * 4e-6);
}

TEST(a_spin_of_any_kind_ends_as_soon_as_the_store_reaches_it)
{
    static const char *const spins[] = {"bare",       "pausing",  "counting", "fencing",
                                        "exchanging", "yielding", "timing"};
    static const char *const models[] = {"counted", "none"};
    for (size_t model = 0; model < G_N_ELEMENTS(models); model++) {
        const char *options = arena_printf("-n 1 --threads 2 --set node.latency=20us --set "
                                           "thread.pause_time=1us --set cpu.model=%s",
                                           models[model]);
        CHECK_NEAR(metric_of("pauses", options, "spins"), 0.1, 0.01);
        for (size_t i = 0; i < G_N_ELEMENTS(spins); i++) {
            harness_set_context(spins[i]);
            /* An exchange sees the line change, and may then have to fetch it to write. */
            double moves = value_of(spins[i]) / 10e-6;
            CHECK(moves > 0.99 && moves < (strcmp(spins[i], "exchanging") == 0 ? 2.25 : 1.25));
        }
    }
}

UNLESS_SANITIZED(what_a_spin_lock_guards_runs_one_after_another)
{
    double alone = elapsed("-n 1", "spin-lock 1");
    CHECK_NEAR(elapsed("-n 1 --threads 8 --set node.latency=10ns", "spin-lock 1"), alone, 0.15);
    CHECK(elapsed("-n 1 --threads 8 --set node.latency=10ns", "spin-lock") < alone / 4);
}

TEST(a_flag_is_seen_in_a_shared_file_in_thread_local_storage_and_under_a_mutex)
{
    CHECK_NEAR(metric_of("shared", "-n 2 --ppn 2", "flags"), 1e-3, 0.15);
    CHECK_NEAR(value_of("local"), 1e-3, 0.1);
    CHECK_NEAR(value_of("polled"), 1e-3, 0.25);
    CHECK(metric_of("polled", "-n 2 --ppn 2 --set thread.wake_time=3us", "flags") < 1.25e-3);
    CHECK(metric_of("polled", "-n 2 --ppn 2 --set cpu.model=none", "flags") >= 1e-3);
}

UNLESS_SANITIZED(many_threads_cost_no_more_each_than_a_few)
{
    const char *options = "-n 1 --threads 4 --set memory.fault_time=1us";
    CHECK_NEAR(elapsed(options, "many 256"), 8 * elapsed(options, "many 32"), 0.1);
}

TEST(a_spin_takes_its_share_of_a_core_unless_it_yields)
{
    CHECK_NEAR(elapsed("-n 1", "crowd"), 2, 1e-3);
    CHECK_NEAR(elapsed("-n 1", "crowd 1"), 1, 1e-3);
    CHECK_NEAR(elapsed("-n 1 --threads 2", "crowd"), 1, 1e-3);
}

TEST(threads_have_their_own_variables_and_end_in_every_way)
{
    CHECK_NEAR(elapsed("-n 2", "lives"), 4, 0.01);
    CHECK_NEAR(value_of("time"), 4, 0.01);
    CHECK_NEAR(elapsed("-n 2 --threads 2 --set cpu.model=none", "lives"), 4, 0.01);
    CHECK(elapsed("-n 2 --set cpu.model=measured", "lives") > 4);
    CHECK_NEAR(metric_of("time", "-n 2", "exit"), 2, 0.01);
    CHECK_EQUAL(shell("orrery exec " NODE "-n 2" TEAM "exit 7").status, 7);
    CHECK_HAS(shell("ulimit -c 0; orrery exec " NODE "-n 2" TEAM "crash").err,
              "raise process.stack");
}

TEST(a_deadlock_names_what_each_thread_waits_for)
{
    write_cluster(2, "core='8'");
    ran_t ran = shell("orrery exec " NODE "-n 2" TEAM "deadlock");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "deadlock: 2 of 2 ranks wait");
    CHECK_HAS(ran.err, "rank 0: MPI_Recv, receiving from");
    CHECK_HAS(ran.err, "rank 1, thread 0: waiting for a thread to end");
    CHECK_HAS(ran.err, "rank 1, thread 1: waiting for a lock");
    CHECK_HAS(ran.err, "rank 1, thread 2: spinning, at team+0x");
}

TEST(the_time_split_and_the_trace_show_threads)
{
    write_cluster(2, "core='8'");
    ran_t ran = shell("orrery exec " NODE "-n 1 --threads 2 --trace -o out" TEAM "lock");
    CHECK_HAS(ran.err, "1 other thread lived 1 s on average");
    CHECK_HAS(ran.err, "thread wait 100.0%");
    const char *trace = shell("cat $(find out -name 'trace*')").out;
    CHECK_HAS(trace, "rank 0, thread 1");
    CHECK_HAS(trace, "wait for a thread");
}
