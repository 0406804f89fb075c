/* Where a run's number of threads comes from, and where it goes. */
#include "tests/harness/commands.h"

#define CLEAN "unset OMP_NUM_THREADS OMP_THREAD_LIMIT; "
#define EXEC "orrery exec -p fritz -n 1 -o out "

/* Each rank of ./team prints its node, and its two variables or '-'. */
static void build_team(void)
{
    write_text("team.c",
               "#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
               "int main(void) { char name[MPI_MAX_PROCESSOR_NAME]; int n, rank; MPI_Init(0, 0);\n"
               "MPI_Get_processor_name(name, &n); MPI_Comm_size(MPI_COMM_WORLD, &n);\n"
               "MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
               "for (int i = 0; i < n; i++) { if (i == rank) printf(\"%d:%s%s\\n\",\n"
               "atoi(name + strcspn(name, \"0123456789\")), getenv(\"OMP_NUM_THREADS\") ?: \"-\",\n"
               "getenv(\"OMP_THREAD_LIMIT\") ?: \"\"); MPI_Barrier(MPI_COMM_WORLD); }\n"
               "return MPI_Finalize(); }\n");
    INSIST(shell("orrery-cc -o team team.c").status == 0);
}

/* `column` is what results.csv has under 'threads', or empty for no such column. */
static ran_t check_run(const char *command, const char *printed, const char *column)
{
    ran_t ran = shell(CLEAN "%s", command);
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(arena_take(g_strdelimit(g_strdup(ran.out), "\n", ' ')), printed);
    const char *results = read_text("out/results.csv");
    CHECK_HAS(results, *column != '\0' ? ",threads,metric," : ",ranks,metric,");
    CHECK_HAS(results, arena_printf("%s,time,", column));
    return ran;
}

static void check_refused(const char *command, const char *message)
{
    ran_t ran = shell(CLEAN "%s", command);
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, message);
}

TEST(the_option_wins_over_the_variable_and_that_over_one)
{
    build_team();
    check_run(EXEC "./team", "0:- ", "");
    check_run("OMP_NUM_THREADS=1 " EXEC "./team", "0:1 ", "");
    check_run("OMP_NUM_THREADS=4,2 " EXEC "./team", "0:4,2 ", "4");
    CHECK_HAS(check_run("OMP_NUM_THREADS=4 " EXEC "--threads 3 ./team", "0:3 ", "3").err,
              "1 rank of 3 threads on");
    CHECK_HAS(check_run("OMP_NUM_THREADS=4,x " EXEC "./team", "0:4,x ", "").err, "OpenMP ignores");
    check_run("OMP_NUM_THREADS=4 " EXEC "collective", "", "");
    check_run(EXEC "--threads 2 collective", "", "2");
    check_refused(EXEC "--threads 0 ./team", "threads");
}

TEST(each_program_may_have_its_own_threads)
{
    build_team();
    check_run(EXEC "--threads 2 ./team : -n 1 --threads 3 ./team", "0:2 1:3 ", "2 : 3");
    check_run("mpiexec -o out -genv OMP_NUM_THREADS 2 ./team : -env OMP_NUM_THREADS 5 ./team",
              "0:2 1:5 ", "2 : 5");
    check_run("mpiexec -o out --threads 2 ./team : -x OMP_NUM_THREADS=5 ./team", "0:2 1:2 ", "2");
}

TEST(threads_beyond_a_nodes_cores_are_noted)
{
    const char *exec = CLEAN "orrery exec -p fritz --set node.cores=8 --ppn 2";
    build_team();
    CHECK_LACKS(shell("%s -n 4 --threads 4 ./team", exec).err, "take turns");
    CHECK_HAS(shell("%s -n 4 --threads 5 ./team", exec).err, "10 threads take turns");
    CHECK_LACKS(shell("%s -n 3 ./team : -n 1 --threads 7 ./team", exec).err, "take turns");
    CHECK_HAS(shell("%s -n 3 ./team : -n 1 --threads 8 ./team", exec).err, "9 threads take turns");
}

/* qsnet2 has two cores a node. */
TEST(a_launchers_cores_for_each_rank_are_threads)
{
    build_team();
    check_run("mpirun -o out -n 2 --map-by slot:PE=2 ./team", "0:2 1:2 ", "2");
    check_run("mpirun -o out -bind-to core:2 ./team", "0:2 ", "2");
    check_run("mpirun -o out -n 2 -x OMP_NUM_THREADS=2 --map-by core ./team", "0:2 1:2 ", "2");
    CHECK_HAS(check_run("OMP_NUM_THREADS=1 mpirun -o out --cpus-per-proc 2 ./team", "0:1 ", "").err,
              "so 1, not 2");
    check_run("mpirun -o out -s smpi -n 2 --map-by slot:PE=2 collective", "", "");
}

TEST(threads_are_an_axis)
{
    build_team();
    ran_t ran = run_scenario("{platform: fritz, program: ./team, threads: [1, 2, 4],\n"
                             "ranks: '${4 / threads}', ppn: 4, figures: [{x: threads}]}",
                             "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "threads");
    CHECK_TEXT(shell("cat out/runs/[23]/stdout.txt").out, "0:2\n0:2\n0:4\n");
    CHECK(value_where("./team,1,4,", "time") > 0);
}

TEST(the_variable_counts_for_reuse_and_a_repeat_keeps_it)
{
    const char *run = "orrery run s.yaml -o out 2>&1";
    build_team();
    write_text("s.yaml", "{platform: fritz, program: ./team, ranks: 1}");
    shell("OMP_NUM_THREADS=2 %s", run);
    CHECK_HAS(shell("OMP_NUM_THREADS=2 %s", run).out, "reusing");
    CHECK_LACKS(shell("OMP_NUM_THREADS=3 %s", run).out, "reusing");
    CHECK_TEXT(
        shell("OMP_NUM_THREADS=5 orrery run out -o again >&2; cat again/runs/1/stdout.txt").out,
        "0:3\n");
    shell("OMP_NUM_THREADS=2 %s --set threads=4", run);
    CHECK_HAS(shell("OMP_NUM_THREADS=3 %s --set threads=4", run).out, "reusing");
    write_text("s.yaml", "{platform: fritz, app: pingpong}");
    shell("OMP_NUM_THREADS=2 %s", run);
    CHECK_HAS(shell("OMP_NUM_THREADS=3 %s", run).out, "reusing");
}

TEST(stacks_without_threads_refuse_them)
{
    write_text("o.c", "int main(void) {\n#pragma omp parallel\n;}\n");
    INSIST(shell("orrery-cc --cape o.c").status == 0);
    check_refused(EXEC "--threads 2 ./a.out", "give their number as the ranks");
    check_refused(EXEC "--threads 2 -s smpi collective", "cannot emulate threads");
    check_run("OMP_NUM_THREADS=4 " EXEC "./a.out", "", "");
    write_text("s.yaml", "{platform: t3e, program: ./a.out, params: {threads: [2, 3]},\n"
                         "ranks: '${threads}'}");
    CHECK_EQUAL(shell("orrery check s.yaml").status, 0);
}

TEST(shards_are_joined_whatever_the_variable_is_then)
{
    build_team();
    write_text("s.yaml", "{platform: fritz, program: ./team, ranks: [1, 2]}");
    shell("for k in 1 2; do OMP_NUM_THREADS=2 orrery run s.yaml -o out --shard $k/2; done");
    ran_t ran = shell(CLEAN "orrery report out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_LACKS(ran.out, "left out");
    CHECK(value_where("./team,2,2,", "time") > 0);
}
