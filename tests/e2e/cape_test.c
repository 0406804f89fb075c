/* CAPE's checkpoints and times against closed forms, and what it says of programs that go wrong.
 * The links of p.xml have 1 us and 1 GB/s, and a route has two. */
#include "tests/harness/commands.h"

#define LATENCY 2e-6
#define BYTE 1e-9
#define CLOSE 1e-3 /* each call takes a nanosecond */
#define FREE                                                                                       \
    "--set cape.call_time=1ns --set cape.fault_time=0s --set cape.diff_bandwidth=unlimited "       \
    "--set cape.merge_bandwidth=unlimited --set cape.inject_bandwidth=unlimited "                  \
    "--set mpi.eager_limit=unlimited --set cpu.model=none "

enum {
    WORDS = 10240,
    BYTES = 4 * WORDS,
    PAGES = BYTES / 4096,
    NOTE_BYTES = 56
};

static const char *const stacks[] = {"cape-full", "cape-dickpt", "cape-tickpt"};

static void measure(const char *stack, int ranks, const char *options, const char *name, int number)
{
    write_cluster(8, "");
    exec_ok("-p p.xml -s %s -n %d %s -- $PROGRAMS/cape %s %d", stack, ranks, options, name, number);
}

static ran_t run(const char *options, const char *arguments)
{
    return shell("echo bcd | orrery exec -p ethernet --set timeout=60s %s -- $PROGRAMS/cape %s",
                 options, arguments);
}

static double swap_time(double bytes)
{
    return 2 * LATENCY + (4 + bytes) * BYTE;
}

TEST(tickpt_has_the_papers_sizes_and_steps)
{
    measure("cape-tickpt", 4, FREE, "fill", WORDS);
    CHECK_EQUAL(value_of("last"), WORDS);
    CHECK_EQUAL(value_of("stack.checkpoint_bytes"), 4 * (20 + BYTES));
    CHECK_EQUAL(value_of("stack.merged_bytes"), 12 + 8 * 4 + 4 * BYTES);
    CHECK_EQUAL(value_of("messages"), 4 * 2 * 2);
    CHECK_NEAR(value_of("time"), swap_time(20 + BYTES) + swap_time(28 + 2 * BYTES), CLOSE);

    measure("cape-tickpt", 5, FREE, "fill", WORDS);
    CHECK_EQUAL(value_of("stack.merged_bytes"), 12 + 8 * 5 + 5 * BYTES);
    CHECK_EQUAL(value_of("bytes"), 5 * 4 * (24 + BYTES));
    CHECK_NEAR(value_of("time"), 4 * swap_time(20 + BYTES), CLOSE);

    measure("cape-tickpt", 4, FREE "--set cape.all_merge=ring", "fill", WORDS);
    CHECK_NEAR(value_of("time"), 3 * swap_time(20 + BYTES), CLOSE);

    measure("cape-tickpt", 6, FREE "--set cape.all_merge=recursive-doubling", "fill", WORDS);
    CHECK_EQUAL(value_of("last"), WORDS);
    CHECK_EQUAL(value_of("messages"), 2 * (4 * 2 + 2 * 2));

    measure("cape-tickpt", 4, FREE, "reduce", 1);
    CHECK_EQUAL(value_of("sum"), 9.5);
    CHECK_EQUAL(value_of("stack.checkpoint_bytes"), 4 * (12 + (8 + 8) + (8 + 1)));
    CHECK_EQUAL(value_of("stack.merged_bytes"), 12 + (8 + 8) + (8 + 1));
}

TEST(a_master_takes_in_and_sends_out_every_checkpoint)
{
    double records = 4 + 68 + 4 + PAGES * 4100;
    double merged = records + 2 * PAGES * 4100;
    measure("cape-dickpt", 4, FREE "--set cape.broadcast=linear", "fill", WORDS);
    CHECK_EQUAL(value_of("stack.checkpoint_bytes"), 3 * records);
    CHECK_EQUAL(value_of("stack.merged_bytes"), merged);
    CHECK_EQUAL(value_of("stack.master_bytes"), 3 * (80 + 4 + records + 4 + merged));
    CHECK_NEAR(value_of("time"), 3 * LATENCY + 3 * (records + merged) * BYTE, 0.01);

    measure("cape-full", 2, FREE, "fill", WORDS);
    double image = value_of("stack.merged_bytes");
    CHECK(image > 4 << 16 && image < 5 << 16); /* the program's array, and a few pages */
    CHECK_EQUAL(value_of("stack.checkpoint_bytes"), 12 + image);
    CHECK_NEAR(value_of("time"), 3 * LATENCY + 2 * image * BYTE, CLOSE);
}

TEST(each_cost_adds_its_own_phase)
{
    static const struct {
        const char *setting, *phase;
        double seconds;
    } cases[] = {{"fault_time=1ms", "stack.track", PAGES * 1e-3},
                 {"diff_bandwidth=1MB/s", "stack.diff", BYTES * 1e-6},
                 {"merge_bandwidth=1MB/s", "stack.merge", 2 * (20 + BYTES) * 1e-6},
                 {"inject_bandwidth=1MB/s", "stack.inject", (28 + 2 * BYTES) * 1e-6}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        measure("cape-tickpt", 2, arena_printf(FREE "--set cape.%s", cases[i].setting), "fill",
                WORDS);
        CHECK_NEAR(value_of(cases[i].phase), cases[i].seconds, 1e-6);
        CHECK_NEAR(value_of("stack.exchange"), swap_time(20 + BYTES), CLOSE);
        CHECK_NEAR(value_of("time"), cases[i].seconds + swap_time(20 + BYTES), 1e-6);
    }
}

#define COUNTED FREE "--set cpu.model=counted "

TEST(each_model_charges_the_nodes_that_compute)
{
    static const struct {
        const char *stack, *options;
        double time, compute;
    } cases[] = {{"cape-tickpt", COUNTED, 1 + 3, 1 + 3},
                 {"cape-dickpt", COUNTED, 1 + 4, 1 + 3},
                 {"cape-dickpt", COUNTED "--set cape.master_works=yes", 1 + 3, 1 + 3},
                 {"cape-full", COUNTED, 1 + 4, 0.25 + 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        measure(cases[i].stack, 4, cases[i].options, "compute", 1000000000);
        CHECK_NEAR(value_of("time"), cases[i].time, CLOSE);
        CHECK_NEAR(value_of("compute"), cases[i].compute, CLOSE);
    }
    measure("cape-tickpt", 1, COUNTED, "count", 16000);
    double alone = value_of("time");
    measure("cape-tickpt", 4, COUNTED, "count", 16000);
    CHECK(alone > 16e-3);
    CHECK_NEAR(value_of("time"), alone / 4, 0.01);

    ran_t ran = run("-n 3 -o out", "sleep 60");
    CHECK_TEXT(ran.out, "946684860\n");
    CHECK_NEAR(value_of("earliest"), 60.5, 1e-6);
}

TEST(the_home_node_serves_while_it_computes)
{
    double trip = LATENCY + NOTE_BYTES * BYTE;
    measure("cape-tickpt", 3, COUNTED, "hand-over", WORDS);
    CHECK_NEAR(value_of("asked"), 2 * trip, 0.02);
    /* It asks 1 us after the holder, whose changes come by way of the home node. */
    double held = (1e6 + WORDS) * 1e-9;
    CHECK_NEAR(value_of("waited") - held, 4 * trip + 2 * BYTES * BYTE - 1e-6, 0.01);

    measure("cape-tickpt", 3, COUNTED, "add-draws", 1000000000);
    CHECK_NEAR(value_of("time"), 1, CLOSE);

    measure("cape-tickpt", 3, COUNTED, "balance", 1000);
    CHECK_NEAR(value_of("time"), 1, CLOSE);
    CHECK_EQUAL(value_of("messages"), 2 * (999 + 2) + 3 * 2 * 2);
    measure("cape-tickpt", 2, COUNTED, "guide", 1024);
    CHECK_NEAR(value_of("time"), 0.512, 0.01);
    CHECK(value_of("messages") <= 2 * 12 + 4);
}

TEST(every_model_and_device_runs_the_features)
{
    static const char *const options[] = {
        "-s cape-full -n 1",
        "-s cape-full -n 4",
        "-s cape-full -n 3 --set cape.master_works=yes",
        "-s cape-dickpt -n 2 --set cape.device=mpi-t3d",
        "-s cape-dickpt -n 7 --set cape.device=mpi-shmem --set cpu.model=measured",
        "-n 2 --set cape.device=mpi-offload --set network.model=flow",
        "-n 6 --ppn 2 -p qsnet --set cape.all_merge=recursive-doubling --set mpi.eager_limit=0",
        "-n 3 -p qsnet2 --set offload.processor=host --set offload.overlap=no"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        ran_t ran = run(options[i], "features");
        CHECK_TEXT(ran.out, "checked\n");
        CHECK_LACKS(ran.err, "conflict:");
        CHECK_EQUAL(ran.status, 0);
    }
}

/* AddressSanitizer would add a line with addresses in it. */
UNLESS_SANITIZED(results_depend_on_neither_the_environment_nor_the_hosts_timing)
{
    const char *command = "orrery exec -p ethernet -s cape-dickpt -n 4 -- $PROGRAMS/cape features";
    const char *first = shell("echo bcd | %s", command).err;
    CHECK_HAS(first, "stack.faults");
    CHECK_TEXT(run("-n 2", "reuse-stack 50").err, run("-n 2", "reuse-stack 50").err);
    for (int width = 1; width < 4096; width += 300) {
        CHECK_TEXT(shell("echo bcd | OMP_NUM_THREADS=2 PADDING=%0*d %s", width, 0, command).err,
                   first);
    }
}

TEST(conflicts_are_named_and_resolved_alike)
{
    ran_t ran = run("-n 3", "race 2");
    CHECK_TEXT(ran.out, "222 222 222 ");
    CHECK_HAS(ran.err, "conflict: thread 0 and thread 1 both wrote 'winner'");
    CHECK_HAS(ran.err, "both wrote byte 8 of 'pair'");
    CHECK_HAS(ran.err, " on the heap");
    CHECK_TEXT(run("-n 5 --set cape.all_merge=recursive-doubling", "race 4").out,
               "244 244 244 244 244 ");
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++) {
        const char *options = arena_printf("-n 4 -s %s --set cape.master_works=yes", stacks[i]);
        CHECK_TEXT(run(options, "race 3").out, "233 233 233 233 ");
        for (int has_own_locks = 0; has_own_locks < 2; has_own_locks++) {
            ran = run(options, arena_printf("race-near-locks %d", has_own_locks));
            CHECK_TEXT(ran.out, "1 1 1 1 ");
            CHECK_HAS(ran.err, "conflict: another thread and thread ");
        }
    }
    ran = run("-n 2 --set cape.conflicts=fail", "race 2");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "make it private");
}

TEST(a_run_that_goes_wrong_says_why)
{
    static const struct {
        const char *arguments;
        int status;
        const char *out, *err;
    } cases[] = {{"deadlock 1", 1, "",
                  "rank 2: thread 2 waits for a lock or critical section that thread 1 holds"},
                 {"skip-barrier 1", 1, "", "all of a team must meet the same barriers"},
                 {"exit 0", 0, "leaving", "stack.joins"},
                 {"exit 7", 7, "leaving", "rank 1 exited with status 7"},
                 {"crash 11", 139, "crashing\n", "thread 2 on rank 2 ended on signal 11"},
                 {"crash 9", 137, "crashing\n", "thread 2 on rank 2 ended on signal 9"},
                 {"reach-private", 139, "", "a pointer to a private variable of thread 1"},
                 {"overflow 5000", 139, "", "it ran out of stack, so raise process.stack"},
                 {"read-input 0", 0, "b", "stack.joins"},
                 {"read-input 2", 1, "b", "thread 2 on rank 2 failed: it used the standard input"},
                 {"print-to-memory 0", 0, "kept", "stack.joins"},
                 {"print-to-memory 1", 1, "", "it used a stream in memory"},
                 {"reach-threadprivate 1", 1, "", "a threadprivate variable of thread 0"},
                 {"no-such-case", 2, "", "rank 0 exited with status 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran = run("-n 3", cases[i].arguments);
        CHECK_EQUAL(ran.status, cases[i].status);
        CHECK_TEXT(ran.out, cases[i].out);
        CHECK_HAS(ran.err, cases[i].err);
    }
}

TEST(what_cape_lacks_is_refused_by_name)
{
    write_text(
        "tasks.c",
        "void f(int task, int *target)\n{\n"
        "#pragma omp parallel shared(task, target)\n"
        "#pragma omp critical (task)\n"
        "#pragma omp atomic\n"
        "task++;\n"
        "#pragma omp task\n;\n"
        "#pragma omp parallel master taskloop\nfor (int i = 0; i < 2; i++);\n"
        "#pragma omp target teams\n;\n"
        "#pragma omp for lastprivate (conditional : task)\nfor (int i = 0; i < 2; i++);\n}\n");
    ran_t ran = shell("orrery-cc --cape -c tasks.c");
    CHECK(ran.status != 0 &&
          g_str_has_prefix(ran.err, "tasks.c:7: error: CAPE does not support OpenMP's 'task'"));
    CHECK_HAS(ran.err, "tasks.c:9: error: CAPE does not support OpenMP's 'taskloop'");
    CHECK_HAS(ran.err, "tasks.c:11: error: CAPE does not support OpenMP's 'target'");
    CHECK_HAS(ran.err,
              "tasks.c:13: error: CAPE does not support OpenMP's 'lastprivate(conditional:");

    write_text("m.c", "#include <omp.h>\nint main(void)\n{\n#pragma omp parallel\n"
                      "omp_get_thread_num();\n#ifdef CALL\nint CALL();\nCALL();\n#endif\n}\n");
    CHECK_HAS(shell("gcc -fopenmp -c m.c && orrery-cc --cape m.o").err,
              "'m.o' uses OpenMP but was not compiled for CAPE");
    CHECK_HAS(shell("ar rc libown.a m.o && orrery-cc --cape m.c -L. -lown").err,
              "'./libown.a' uses OpenMP");
    CHECK_HAS(shell("orrery-cc --cape -w -DCALL=omp_target_alloc m.c -lgomp $(gcc "
                    "-print-file-name=libgomp.so)")
                  .err,
              "omp_target_alloc");
    CHECK_HAS(
        shell(
            "orrery-cc --cape -w -DCALL=pthread_mutex_lock m.c && orrery exec -p t3e -n 2 ./a.out")
            .err,
        "calls pthread_mutex_lock, which CAPE does not support");
    CHECK_HAS(shell("orrery-cc -fopenmp m.c && orrery exec -p t3e -s cape-full -n 2 ./a.out").err,
              "compile and link it with orrery-cc --cape");
    CHECK_HAS(run("-s mpi-host -n 2", "").err, "was built for CAPE, not for mpi-host");
}

UNLESS_SANITIZED(a_librarys_data_is_shared_and_a_program_runs_by_hand)
{
    ran_t ran =
        shell("cp $SOURCE/tests/programs/cape/apart/library.c . && "
              "orrery-cc --cape -shared -o libtable.so library.c && "
              "orrery-cc --cape -std=c99 -pedantic -Wall -Werror -pipe -DPROGRAM -c library.c && "
              "orrery-cc --cape library.o -L. -ltable -Wl,-rpath,$PWD && ./a.out && "
              "orrery exec -p t3e -n 4 ./a.out");
    CHECK_TEXT(ran.out, "49 28\n49 28\n");
    CHECK_LACKS(ran.err, "conflict:");

    ran = shell("gcc -fopenmp -fPIC -shared -o libtable.so library.c && "
                "orrery-cc --cape library.o -L. -ltable -Wl,-rpath,$PWD && "
                "orrery exec -p t3e -n 4 ./a.out");
    CHECK(g_str_has_prefix(ran.out, "49 "));
    CHECK_HAS(ran.err, "both wrote 'total'"); /* its atomics are not CAPE's */
}
