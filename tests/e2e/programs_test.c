/* Users' own programs: each rank is a process apart, in any language and build system. */
#include "tests/harness/commands.h"

#define EXEC "orrery exec -p t3e -n 4 "

TEST(arguments_and_stdin_reach_the_program_untouched)
{
    ran_t ran = shell("echo typed | " EXEC
                      "-- $PROGRAMS/behaviour echo 'a b' '*' --help --cfg=x -- '' '${x}'");
    CHECK_TEXT(ran.out, "[a b]\n[*]\n[--help]\n[--cfg=x]\n[--]\n[]\n[${x}]\nstdin: typed\n");
    CHECK_HAS(ran.err, "orrery: 4 ranks on t3e");
}

TEST(the_c_library_keeps_each_ranks_state_apart)
{
    ran_t ran = shell(EXEC "$PROGRAMS/isolation -a -bc value operand");
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(ran.out, "one whole line\nrank 3 still prints\nat exit\n");
    CHECK_TEXT(read_text("rank2/log"), "rank 2 in its own folder\n");
}

TEST(clocks_are_emulated_and_spinning_ends)
{
    CHECK_EQUAL(shell(EXEC "$PROGRAMS/behaviour clocks").status, 0);
    CHECK_EQUAL(shell(EXEC "--set cpu.model=none $PROGRAMS/behaviour clocks").status, 0);
}

TEST(counted_time_is_repeatable_and_follows_the_work)
{
    const char *yaml =
        "{platform: t3e, program: " BUILD_FOLDER
        "/tests/programs/behaviour, ranks: 1, args: 'work ${n}',"
        " params: {n: [1000000, 3000000]}, set: {cpu.model: [counted, measured, none]}}";
    run_scenario(yaml, "");
    double counted = value_where("1000000,counted", "compute");
    CHECK(counted > 1e6 * 3 / 600e6 && counted < 1e6 * 100 / 600e6);
    CHECK_NEAR(value_where("3000000,counted", "compute"), 3 * counted, 0.01);
    CHECK(value_where("1000000,measured", "compute") > 0);
    CHECK_EQUAL(value_where("1000000,none", "compute"), 0);
    run_scenario(yaml, "");
    CHECK_EQUAL(value_where("1000000,counted", "compute"), counted);
}

TEST(failures_explain_themselves)
{
    static const struct {
        const char *how;
        int status;
        const char *message;
    } cases[] = {
        {"deadlock", 1, "rank 1: MPI_Recv, receiving from rank 2, tag 5"},
        {"deadlock", 1, "rank 3: MPI_Barrier, receiving from rank 2"},
        {"head-to-head", 1,
         "rank 0: MPI_Send, sending to rank 1, tag 0 (100000 bytes, over mpi.eager_limit)"},
        {"abort", 7, "rank 3 called MPI_Abort with code 7"},
        {"abort-the-idle", 7, "rank 2 called MPI_Abort with code 7"},
        {"exit", 5, "rank 3 exited with status 5"},
        {"return", 9, "rank 3 exited with status 9"},
        {"unfinished", 1, "rank 3 exited with status 0 without calling MPI_Finalize"},
        {"quit", 1, "rank 3 exited with status 0 without calling MPI_Finalize"},
        {"crash", 139, "rank 3 ended on signal 11"},
        {"overflow", 139, "raise process.stack"},
        {"truncate", 1, "rank 3: MPI_Recv: message truncated"},
        {"bad-rank", 1, "rank 3: MPI_Send: invalid rank"},
        {"null-result", 1, "rank 3: MPI_Type_size: invalid argument: size is a null pointer"},
        {"null-handle", 1, "rank 3: MPI_Comm_free: invalid argument: comm is a null pointer"},
        {"swapped", 1, "check the argument order"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran = shell("ulimit -c 0; " EXEC "$PROGRAMS/failing %s", cases[i].how);
        CHECK_EQUAL(ran.status, cases[i].status);
        CHECK_HAS(ran.err, cases[i].message);
    }
    CHECK_TEXT(shell("ulimit -c 0; " EXEC "$PROGRAMS/failing crash").out, "last words");
    CHECK_EQUAL(shell(EXEC "--set process.stack=64MiB $PROGRAMS/failing overflow").status, 0);
    ran_t spun = shell(EXEC "--set timeout=1s $PROGRAMS/failing spin");
    CHECK_EQUAL(spun.status, 1);
    CHECK_HAS(spun.err, "timeout");
}

UNLESS_SANITIZED(on_the_smpi_stack_too_a_failure_is_no_result)
{
    static const char *const cases[] = {"deadlock", "abort",      "exit",
                                        "return",   "unfinished", "quit"};
    INSIST(shell("smpicc -o plain $SOURCE/tests/programs/failing.c").status == 0);
    CHECK_EQUAL(shell(EXEC "-s smpi ./plain fine").status, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CHECK(shell(EXEC "-s smpi ./plain %s", cases[i]).status > 0);
    }
    CHECK_HAS(shell(EXEC "./plain fine").err, "built with smpicc");
}

TEST(a_call_that_orrery_lacks_fails_by_name)
{
    write_text("use.c",
               "int MPI_Comm_lacking(int *); int use(void) { return MPI_Comm_lacking(0); }");
    write_text("main.c", "int use(void); int main(void) { return use(); }");
    ran_t ran = shell("orrery-cc main.c use.c");
    CHECK(ran.status != 0);
    CHECK_HAS(ran.err, "MPI_Comm_lacking");
    ran = shell("orrery-cc -shared -o libuse.so use.c && orrery-cc main.c -L. -luse "
                "-Wl,-rpath,$PWD && " EXEC "./a.out");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "calls MPI_Comm_lacking, which Orrery does not provide");
}

TEST(a_programs_own_libraries_are_private_and_may_exit)
{
    write_text("count.c", "#include <stdlib.h>\nstatic int n; int count(void) { return ++n; } void "
                          "quit(int s) { exit(s); }");
    write_text("main.c", "#include <mpi.h>\n#include <stdio.h>\nint count(void); void quit(int);\n"
                         "int MPI_Barrier(MPI_Comm c) { count(); return PMPI_Barrier(c); }\n"
                         "int main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); "
                         "printf(\"%d\", count()); MPI_Finalize(); quit(0); }");
    ran_t ran =
        shell("gcc -shared -fPIC -o libcount.so count.c && orrery-cc -std=c89 -fvisibility=hidden "
              "main.c -L. -lcount '-Wl,-rpath,$ORIGIN' && " EXEC "./a.out");
    CHECK_TEXT(ran.out, "2222");
    CHECK_EQUAL(ran.status, 0);
}

UNLESS_SANITIZED(cxx_statics_streams_and_exceptions_are_each_ranks_own)
{
    ran_t ran =
        shell("orrery-cxx -O1 $SOURCE/tests/programs/languages/statics.cpp && echo 5 6 7 8 | " EXEC
              "./a.out");
    CHECK_TEXT(ran.out, "read 5\ndestroyed\n");
    CHECK_EQUAL(ran.status, 0);
}

UNLESS_SANITIZED(fortran_runs_through_the_module_and_the_header)
{
    ran_t ran = shell("orrery-fc -O1 $SOURCE/tests/programs/languages/modern.f90 && echo 5 | " EXEC
                      "./a.out");
    CHECK_TEXT(ran.out, "all well\n");
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(shell("cat unit0 unit1 unit2 unit3").out, "0\n1\n2\n3\n");
    ran = shell("orrery-fc $SOURCE/tests/programs/languages/classic.f && " EXEC "./a.out");
    CHECK_TEXT(ran.out, " 6\n");
    CHECK_EQUAL(ran.status, 3);
    CHECK_HAS(ran.err, "rank 2 exited with status 3");
}

UNLESS_SANITIZED(cmake_finds_mpi_through_the_wrappers)
{
    static const char *const ways[] = {"-DCMAKE_C_COMPILER=orrery-cc",
                                       "-DMPI_C_COMPILER=orrery-cc"};
    write_text("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(p C)\nfind_package(MPI "
               "REQUIRED)\nenable_testing()\n"
               "add_executable(p $ENV{SOURCE}/tests/bench/patterns.c)\ntarget_link_libraries(p "
               "MPI::MPI_C)\n"
               "add_test(NAME p COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 "
               "$<TARGET_FILE:p> pingpong 4)\n");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        CHECK_EQUAL(shell("rm -rf b && cmake -B b -G Ninja %s && ninja -C b && ctest --test-dir b "
                          "--output-on-failure",
                          ways[i])
                        .status,
                    0);
        exec_ok("-p t3e -n 2 b/p pingpong 10");
        CHECK_EQUAL(value_of("messages"), 10);
        CHECK(value_of("compute") > 0);
    }
}

/* As configure scripts do. */
UNLESS_SANITIZED(a_program_that_is_run_by_hand_is_one_rank)
{
    write_text("p.c",
               "#include <mpi.h>\n#include <stdio.h>\n#include <malloc.h>\n"
               "int main(int c, char **v) { int n; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, "
               "&n); printf(\"%d %s\", n, v[1]); MPI_Finalize(); return 4; }");
    ran_t ran = shell("orrery-cc p.c && ./a.out -n");
    CHECK_TEXT(ran.out, "1 -n");
    CHECK_EQUAL(ran.status, 4);
}

TEST(on_the_smpi_stack_ranks_may_share_a_node_of_a_torus)
{
    exec_ok("-p t3e -n 4 --ppn 2 -s smpi -- collective");
    CHECK(value_of("time") > 0);
}

TEST(each_rank_has_its_own_openmp_and_floating_point_state)
{
    CHECK_EQUAL(shell("orrery-cc -O2 -fopenmp $SOURCE/tests/programs/languages/hybrid.c").status,
                0);
    exec_ok("-p t3e -n 40 -- ./a.out");
    exec_ok("-p t3e -n 40 --threads 3 -- ./a.out");
}

TEST(a_ranks_threads_share_its_work_and_may_ask_for_their_rank)
{
    INSIST(shell("orrery-cc -O2 -fopenmp $SOURCE/tests/programs/languages/stencil.c").status == 0);
    exec_ok("-p infiniband -n 4 ./a.out");
    double alone = value_of("compute");
    exec_ok("-p infiniband -n 4 --threads 4 ./a.out ask");
    CHECK_NEAR(value_of("compute"), alone / 4, 0.1); /* and the work of starting them */
}

UNLESS_SANITIZED(fortrans_random_numbers_follow_the_seed)
{
    write_text("r.f90", "real :: x\ncall random_number(x)\nprint *, x\nstop\nend\n");
    ran_t first = shell("orrery-fc r.f90 && " EXEC "./a.out");
    CHECK_EQUAL(first.status, 0);
    CHECK_LACKS(first.err, "IEEE");
    CHECK_TEXT(shell(EXEC "./a.out").out, first.out);
    CHECK_LACKS(shell(EXEC "--set seed=2 ./a.out").out, first.out);
}

TEST(repeating_an_exec_warns_that_its_input_is_gone)
{
    exec_ok("-p t3e -n 1 -- $PROGRAMS/behaviour echo </dev/null");
    CHECK_HAS(shell("orrery run out -o again").out, "neither its standard input");
}

UNLESS_SANITIZED(a_library_is_each_ranks_own_whatever_its_name)
{
    static const char *const names[] = {"libutil.so", "libc-mesh.so", "libblas.so.3", "a.so"};
    write_text("part.c",
               "static int own;\nint swap(int n) { int old = own; own = n; return old; }\n");
    write_text("versions", "V1 { global: swap; };");
    write_text("main.c",
               "#include <mpi.h>\nint swap(int);\nint main(void) { int rank;\n"
               "MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank); swap(rank);\n"
               "MPI_Barrier(MPI_COMM_WORLD); MPI_Finalize(); return swap(0) != rank; }\n");
    /* The linker stores "a.so" as the end of this other name. */
    INSIST(shell("orrery-cc -shared -o liba.so -xc /dev/null").status == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        ran_t ran =
            shell("orrery-cc -shared -o %s -Wl,-soname,%s,--version-script=versions part.c && "
                  "orrery-cc -o main main.c ./%s -L. -Wl,--no-as-needed -la -Wl,-rpath,$PWD &&"
                  " orrery exec -p t3e -n 20 ./main",
                  names[i], names[i], names[i]);
        CHECK_EQUAL(ran.status, 0);
    }
    CHECK_EQUAL(shell("gcc -shared -fPIC -o libpart.so part.c && smpicc -o main main.c -L. -lpart "
                      "-Wl,-rpath,$PWD && orrery exec -p t3e -s smpi -n 4 ./main")
                    .status,
                0);
}

UNLESS_SANITIZED(a_deep_library_keeps_routines_that_have_crays_names)
{
    write_text("deep.c", "int my_pe_(void) { return 42; }\n");
    write_text("near.c", "int my_pe_(void);\nint ask(void) { return my_pe_(); }\n");
    write_text("main.c", "#include <mpi.h>\nint ask(void);\nint main(void) {\n"
                         "MPI_Init(0, 0); MPI_Finalize(); return ask() != 42; }\n");
    INSIST(shell("gcc -shared -fPIC -o libdeep.so deep.c && "
                 "gcc -shared -fPIC -o libnear.so near.c -L. -ldeep -Wl,-rpath,$PWD && "
                 "orrery-cc -o main main.c -L. -lnear -Wl,-rpath,$PWD")
               .status == 0);
    exec_ok("-p t3e -n 3 ./main");
}

TEST(a_built_in_program_does_not_stand_in_for_a_users_own)
{
    ran_t ran = shell("cp $PROGRAMS/files matmul; orrery exec -p t3e -n 2 matmul");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "write ./matmul for the file");
}
