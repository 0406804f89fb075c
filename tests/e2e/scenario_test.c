/* Scenarios, from the file to results.csv. */
#include "tests/harness/commands.h"

#define FIXED "run,status,experiment,platform,stack,app,ranks,"

TEST(axes_multiply_into_a_tidy_table)
{
    ran_t ran = run_scenario(
        "version: 1\nplatform: qsnet\nstack: [mpi-host, smpi]\napp: pingpong\nranks: 2\n"
        "params: {bytes: [8, 1KiB], iterations: 1}\nset: {net.bandwidth: [x1, x2]}\n",
        "");
    const char *csv = read_text("out/results.csv");
    CHECK_EQUAL(ran.status, 0);
    CHECK(g_str_has_prefix(
        csv, FIXED
        "bytes,net.bandwidth,metric,value,unit\n1,ok,s,qsnet,mpi-host,pingpong,2,8,x1,time,"));
    CHECK_HAS(csv, "\n8,ok,s,qsnet,smpi,pingpong,2,1024,x2,bytes,2048,B\n");
    CHECK_HAS(shell("orrery check s.yaml").out, "ok, 8 runs");
}

UNLESS_SANITIZED(results_do_not_depend_on_how_many_run_at_once)
{
    const char *yaml = "{platform: [t3e, qsnet], app: stream, ranks: [7, 16], params: {pattern: "
                       "random, bytes: [8, 64KiB]},"
                       " set: {seed: [1, 2], network.model: [wormhole, flow]}}";
    CHECK_EQUAL(run_scenario(yaml, "-j 1").status, 0);
    const char *alone = read_text("out/results.csv");
    const char *report = read_text("out/report.html");
    CHECK_EQUAL(run_scenario(yaml, "-j2").status, 0);
    CHECK_TEXT(read_text("out/results.csv"), alone);
    CHECK(strcmp(read_text("out/report.html"), report) == 0);
}

TEST(a_users_program_gets_arguments_inputs_and_stdin_and_gives_metrics)
{
    write_text("work/tables/t.txt", "41\n");
    write_text("work/in.txt", "typed\n");
    write_text("work/s.yaml", "platform: t3e\nprogram: ./solver\nargs: \"echo --grid ${px} 'a  b' "
                              "${100 * px}\"\ninputs: [tables]\nstdin: in.txt\n"
                              "cases: [{ranks: 4, px: 2}, {ranks: 9, px: 3}]\nvariants: {today: "
                              "{}, slow: {set: {cpu.speed: x0.5}}}\n"
                              "metrics: {size: {regex: '^\\[(\\d+)\\]$', unit: KiB}}\n");
    ran_t ran = shell("cp $PROGRAMS/behaviour work/solver && orrery run work/s.yaml -o out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "vs today");
    CHECK_TEXT(read_text("out/runs/3/stdout.txt"), "[--grid]\n[3]\n[a  b]\n[300]\nstdin: typed\n");
    CHECK_TEXT(read_text("out/runs/4/tables/t.txt"), "41\n");
    CHECK_HAS(read_text("out/results.csv"),
              "4,ok,s,t3e,mpi-host,./solver,9,slow,3,size,307200,B\n");
    /* The memory is as fast as before. */
    CHECK_NEAR(value_where("slow", "compute"), 1.5 * value_where("today", "compute"), 0.3);
}

TEST(experiments_take_the_top_level_as_defaults)
{
    run_scenario("platform: t3e\nparams: {bytes: 16, op: [bcast, scan]}\nexperiments:\n"
                 "  a: {app: pingpong}\n  b: {app: collective, platform: qsnet, ranks: 3}\n",
                 "--set iterations=1");
    const char *csv = read_text("out/results.csv");
    CHECK_HAS(csv, "\n1,ok,a,t3e,mpi-host,pingpong,2,,bytes,32,B\n");
    CHECK_HAS(csv, "\n3,ok,b,qsnet,mpi-offload,collective,3,scan,");
    CHECK_LACKS(csv, "\n4,");
}

TEST(a_failed_run_is_marked_and_the_others_are_kept)
{
    ran_t ran =
        run_scenario("{platform: t3e, program: " BUILD_FOLDER
                     "/tests/programs/failing, ranks: 4, args: '${how}',"
                     " params: {how: [abort, fine, spin]}, set: {timeout: 3s}, expect: [{min: 0}]}",
                     "");
    const char *csv = read_text("out/results.csv");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(csv, ",4,abort,,,\n2,ok,");
    CHECK_HAS(csv, "\n1,failed,");
    CHECK_HAS(csv, "\n3,timeout,");
    CHECK_HAS(ran.out, "unchecked");
    CHECK_HAS(read_text("out/report.html"), "rank 3 called MPI_Abort");
}

TEST(a_setting_without_effect_is_reported)
{
    ran_t ran = run_scenario("{platform: qsnet, app: pingpong, set: {node.latency: 1us, mpi.bcast: "
                             "binomial, link.bandwidth: [x2, x4]}}",
                             "");
    CHECK_HAS(ran.out, "node.latency had no effect: nothing that ran");
    CHECK_HAS(ran.out, "mpi.bcast had no effect");
    CHECK_HAS(ran.out, "link.bandwidth had no effect: every value gave the same results");
    CHECK_HAS(shell("orrery exec -p qsnet -s smpi --set nic.latency=1us pingpong").err,
              "nothing that ran on the smpi stack used it");
}

TEST(the_manifest_repeats_a_run_whose_files_are_gone)
{
    write_cluster(4, "");
    run_scenario("{platform: p.xml, app: halo, ranks: [2, 4]}", "--set link.latency=x3");
    CHECK_EQUAL(shell("rm p.xml s.yaml && orrery run out/manifest.json -o again && cmp "
                      "out/results.csv again/results.csv")
                    .status,
                0);
    exec_ok("-p t3e -n 2 --set net.latency=x2 pingpong --bytes 1KiB");
    CHECK_EQUAL(shell("orrery run out -o again && cmp out/results.csv again/results.csv").status,
                0);
}

TEST(a_folder_that_is_not_orrerys_is_left_alone)
{
    write_text("out/results.csv", "mine");
    ran_t ran = run_scenario("{platform: t3e, app: pingpong}", "");
    CHECK_EQUAL(ran.status, 2);
    CHECK_TEXT(read_text("out/results.csv"), "mine");
    ran = shell("orrery run s.yaml -o new >/dev/null && echo kept >new/figures/notes.svg && orrery "
                "run s.yaml -o new >/dev/null && cat new/figures/notes.svg");
    CHECK_TEXT(ran.out, "kept\n");
    CHECK_HAS(shell("flock new orrery run s.yaml -o new").err, "another orrery is writing");
}

TEST(an_interruption_keeps_finished_runs_and_leaves_nothing_behind)
{
    /* Only after a kill may the temporary files outlast the command, until its watcher acts. */
    static const struct {
        const char *name, *wait;
    } signals[] = {{"TERM", ""},
                   {"KILL", "timeout 20 sh -c 'while ls tmp | grep -q .; do sleep 0.05; done';"}};
    write_text(
        "s.yaml",
        "{platform: t3e, program: stuck, ranks: 4, args: '${how}', params: {how: [fine, spin]}}");
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        ran_t ran =
            shell("cp $PROGRAMS/failing stuck; rm -rf out; mkdir -p tmp; TMPDIR=$PWD/tmp orrery "
                  "run s.yaml -o out -j 1 >/dev/null & "
                  "until [ -s out/runs/2/stdout.txt ]; do sleep 0.05; done; kill -%s $!; wait; "
                  "while [ -e /proc/$(cat out/runs/2/stdout.txt)/cwd ]; do sleep 0.05; done; "
                  "%s ls tmp; orrery report out >/dev/null",
                  signals[i].name, signals[i].wait);
        CHECK_TEXT(ran.out, "");
        CHECK_HAS(read_text("out/results.csv"), "\n1,ok,");
        CHECK_HAS(read_text("out/results.csv"), "\n2,not-run,");
    }
}

TEST(the_progress_bar_is_only_for_terminals)
{
    CHECK_TEXT(run_scenario("{platform: t3e, app: pingpong}", "").err, "");
    CHECK_HAS(shell("script -qec 'orrery run s.yaml -o new' /dev/null").out, "] 0/1 runs");
}
