/* A sweep loses nothing, whatever happens to it. */
#include "tests/harness/watched.h"

#define RUN "orrery run s.yaml -o out -j 1"
#define HOLDING_B "touch hold-b; " RUN " & await_log +b; "

TEST(a_killed_sweep_goes_on_where_it_was)
{
    write_watched("params: {id: [a, b, c]}");
    ran_t ran =
        AWAITING(HOLDING_B "kill -KILL $!; await_end out/runs/2/stdout.txt; wait; rm hold-b; " RUN);
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(take_log(), "+a -a +b +b -b +c -c ");
}

TEST(a_run_that_is_terminated_just_before_the_command_has_not_failed)
{
    write_watched("params: {id: [a, b]}");
#define TERMINATING_B                                                                              \
    HOLDING_B                                                                                      \
    "await test -s out/runs/2/stdout.txt; kill $(cut -d ' ' -f 2 out/runs/2/stdout.txt); "
    CHECK_EQUAL(AWAITING(TERMINATING_B "await_end out/runs/2/stdout.txt; kill $!; wait $!").status,
                143);
    CHECK_HAS(read_text("out/results.csv"), "\n2,not-run,");
    take_log();
    CHECK_EQUAL(AWAITING(TERMINATING_B "wait $!").status, 1);
    CHECK_HAS(read_text("out/results.csv"), "\n2,failed,");
}

/* The states that a kill can leave: a run that has moved, one that has not, and drafts. */
TEST(a_kill_while_runs_are_renumbered_loses_none)
{
    write_watched("params: {id: [a, b]}");
    shell(RUN "; rm log; cd out; mkdir kept; cp -r runs/2 runs/1.orrery-draft-0123abcd;"
              "mv runs/1 kept/$(sed -n 's/.*\"hash\": \"\\(.*\\)\",/\\1/p' runs/1/*.json);"
              "touch results.csv.orrery-draft-0123abcd kept/mine");
    write_watched("params: {id: [b, a]}");
    CHECK_TEXT(shell(RUN " >/dev/null; cut -c 1 out/runs/*/stdout.txt; ls out/kept").out,
               "b\na\nmine\n");
    CHECK_TEXT(take_log(), "");
    CHECK_TEXT(shell("find out -name '*draft*'").out, "");
}

TEST(a_full_disk_stops_the_sweep_and_spoils_nothing)
{
    write_watched("params: {id: [a, b, c]}");
    ran_t ran = AWAITING(HOLDING_B "prlimit --pid $! --fsize=400; rm hold-b; wait $!");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err,
              "cannot write 'out/runs/2/orrery-result.json': File too large; the runs that "
              "had finished are kept");
    CHECK_TEXT(shell("find out -type f | sort | xargs").out,
               "out/manifest.json out/runs/1/orrery-result.json out/runs/1/stderr.txt "
               "out/runs/1/stdout.txt out/runs/2/stderr.txt out/runs/2/stdout.txt\n");
    CHECK_EQUAL(shell(RUN).status, 0);
    CHECK_TEXT(take_log(), "+a -a +b -b +b -b +c -c ");
}

TEST(a_program_that_changes_meanwhile_gives_no_results_under_its_old_hash)
{
    write_watched("params: {id: [a, b, c]}");
    ran_t ran = AWAITING(HOLDING_B "echo >>watched; rm hold-b; wait $!");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "changed meanwhile");
    CHECK_HAS(read_text("out/results.csv"), "\n2,not-run,");
    CHECK_TEXT(take_log(), "+a -a +b -b ");
}

TEST(a_folder_in_use_takes_only_other_shards_of_its_sweep)
{
    write_watched("params: {id: [b, a]}");
    ran_t ran =
        AWAITING("touch hold-b; " RUN " --shard 1/2 >/dev/null & await_log +b; "
                 "for options in '' '--shard 1/2' '--shard 2/3' '--shard 2/2 --set seed=2' "
                 "'--shard 2/2'; do " RUN " $options >/dev/null; echo $?; done; rm hold-b; wait");
    CHECK_TEXT(ran.out, "2\n2\n2\n2\n0\n");
    CHECK_TEXT(take_log(), "+b +a -a -b ");
}

/* As a command on another machine would, which no lock keeps out. */
TEST(a_run_whose_folder_another_has_taken_is_not_kept)
{
    static const char *const intrusions[] = {"rm -r out/runs/2; mkdir out/runs/2",
                                             "mkdir out/runs/3"};
    write_watched("params: {id: [a, b, c]}");
    for (int i = 0; i < 2; i++) {
        ran_t ran = AWAITING("rm -rf log out; " HOLDING_B "%s; rm hold-b; wait $!", intrusions[i]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.err, arena_printf("another orrery is using 'out/runs/%d'", i + 2));
        CHECK_TEXT(shell("ls out/runs/%d", i + 2).out, "");
    }
}

TEST(what_a_program_starts_ends_with_its_run_or_the_command)
{
    write_text("main.c", "#include <stdlib.h>\n"
                         "int main(int argc, char **argv) { return system(argv[1]); }\n");
    write_text("s.yaml", "{platform: t3e, program: ./main, ranks: 1, params: {then: [exit, wait]},"
                         " args: ['sleep 300 & echo pid $!; ${then}']}");
    ran_t ran =
        AWAITING("orrery-cc -o main main.c; " RUN " & await test -s out/runs/2/stdout.txt; "
                 "await_end out/runs/1/stdout.txt; kill -KILL $!; await_end out/runs/2/stdout.txt");
    CHECK_EQUAL(ran.status, 0);
}

TEST(a_kill_while_the_ranks_load_leaves_no_copy_of_the_program)
{
    write_text("slow.c",
               "#include <mpi.h>\n#include <stdio.h>\n"
               "__attribute__((constructor)) static void stay(void)"
               "{ fclose(fopen(\"loading\", \"w\")); for (volatile int i = 0;;) i = 0; }\n"
               "int main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n");
    ran_t ran =
        AWAITING("orrery-cc -o slow slow.c && mkdir 'a $tmp' && export TMPDIR='a $tmp' || exit; "
                 "orrery exec -p t3e -n 2 ./slow & "
                 "await test -e loading; find \"$TMPDIR\" -mindepth 1 -maxdepth 1 | wc -l; "
                 "kill -9 $!; timeout 20 sh -c 'until rmdir \"$TMPDIR\"; do sleep 0.05; done'");
    CHECK_TEXT(ran.out, "1\n");
    CHECK_EQUAL(ran.status, 0);
}
