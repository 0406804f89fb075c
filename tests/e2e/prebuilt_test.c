/* Programs that were built for MPICH, with a library of the same name in MPICH's place. */
#include "tests/harness/commands.h"

#define EXEC "orrery exec -p t3e -n 4 "
#define SOURCES "$SOURCE/tests/programs/prebuilt/"
#define FLAGS                                                                                      \
    " -O1 -D_GNU_SOURCE -I" BUILD_FOLDER "/include/orrery -Llib -Wl,--allow-shlib-undefined "
#define LIBRARY "gcc -shared -fPIC" FLAGS
#define PROGRAM "gcc -fPIE -pie" FLAGS
#define RPATH " '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib' "

/* It cannot be loaded, since a library that it needs is gone. */
static void build_mpi(const char *soname)
{
    INSIST(shell("mkdir -p lib && (echo 'int *const MPI_UNWEIGHTED, *const MPI_WEIGHTS_EMPTY;'; "
                 "printf 'void MPI_%%s() {}\\n' Init Initialized Finalize Comm_rank Comm_size "
                 "Barrier Sendrecv; echo 'void MPIX_Query_lacking() {}') >mpi.c && " LIBRARY
                 "-o libucx.so -xc /dev/null && " LIBRARY "-o lib/%s -Wl,-soname,%s,--no-as-needed "
                 "mpi.c -L. -lucx && rm libucx.so && ln -sf %s lib/libmpi.so",
                 soname, soname, soname)
               .status == 0);
}

static void build_part(const char *soname)
{
    build_mpi(soname);
    INSIST(shell(LIBRARY "-o lib/libpart.so " SOURCES "part.c -lmpi '-Wl,-rpath,$ORIGIN'").status ==
           0);
}

static void build_indirect(void)
{
    INSIST(shell(PROGRAM SOURCES "indirect.c -lpart" RPATH).status == 0);
}

static void check_prints(const char *command, const char *printed)
{
    ran_t ran = shell("%s | grep -o . | sort | tr -d '\\n'", command);
    CHECK_HAS(ran.err, "orrery: 4 ranks on");
    CHECK_TEXT(ran.out, printed);
}

static void check_refused(const char *command, const char *message)
{
    ran_t ran = shell("%s", command);
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, message);
}

TEST(orrery_stands_in_for_mpich_wherever_that_is)
{
    build_part("libmpich.so.12");
    build_indirect();
    check_prints("mkdir bin; ln -s ../a.out bin/linked; PATH=$PATH:bin " EXEC "linked", "0123");
    check_prints("rm lib/libmpi*; " EXEC "./a.out", "0123");
    check_refused(EXEC "./a.out ask", "rank 1 calls MPIX_Query_lacking, which Orrery does not");
    check_prints("orrery-cc " SOURCES "indirect.c -Llib -lpart -lmpich" RPATH "&& " EXEC "./a.out",
                 "0123");
}

TEST(a_library_may_be_needed_by_two_names)
{
    build_part("libmpi.so.12");
    check_prints("cp lib/libpart.so lib/libalias.so && " PROGRAM SOURCES "indirect.c "
                 "-Wl,--no-as-needed -lalias -lpart" RPATH
                 "&& ln -sf libalias.so lib/libpart.so && " EXEC "./a.out",
                 "0123");
}

UNLESS_SANITIZED(an_executables_variables_are_each_ranks_own)
{
    static const char *const options[] = {"--set cpu.model=counted", "--set cpu.model=measured",
                                          "--set cpu.model=none --set engine.scheduler=simgrid"};
    build_part("libmpi.so.12");
    INSIST(shell(PROGRAM SOURCES "variables.c -lpart -lmpi -lm" RPATH).status == 0);
    CHECK_HAS(shell("readelf -rW a.out | grep COPY").out, "MPI_UNWEIGHTED");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        check_prints(arena_printf(EXEC "%s ./a.out -a x -a y", options[i]), "1111");
    }
    exec_ok("-p t3e -n 100 ./a.out -a x -a y");
}

UNLESS_SANITIZED(a_cxx_program_may_link_the_bindings_but_not_use_them)
{
    build_mpi("libmpi.so.12");
    write_text("bindings.cpp", "namespace MPI { int COMM_WORLD; }");
    write_text("use.cpp",
               "namespace MPI { extern int COMM_WORLD; } int main() { return MPI::COMM_WORLD; }");
    INSIST(shell(LIBRARY "-o lib/libmpicxx.so -Wl,-soname,libmpicxx.so.12 bindings.cpp").status ==
           0);
    check_prints(PROGRAM SOURCES "streams.cpp -Wl,--no-as-needed -lmpicxx -lmpi -lstdc++ && " EXEC
                                 "./a.out",
                 "0123");
    check_refused(PROGRAM "use.cpp -lmpicxx && " EXEC "./a.out", "lacks the C++ bindings");
}

UNLESS_SANITIZED(fortran_finds_mpi_in_place_through_a_copy_relocation)
{
    build_mpi("libmpi.so.12");
    write_text("fort.c", "int mpipriv1_[7] = {1};\n"
                         "void mpi_init_() {} void mpi_allreduce_() {} void mpi_finalize_() {}");
    write_text("sum.f90",
               "include 'mpif.h'\nn = 2\ncall mpi_init(i)\n"
               "call mpi_allreduce(MPI_IN_PLACE, n, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, i)\n"
               "print '(i1)', n\ncall mpi_finalize(i)\nend\n");
    check_prints(
        LIBRARY
        "-o lib/libmpifort.so -Wl,-soname,libmpifort.so.12 fort.c && gfortran -fPIE -pie" FLAGS
        "sum.f90 -lmpifort && " EXEC "./a.out",
        "8888");
    CHECK_HAS(shell("readelf -rW a.out | grep COPY").out, "mpipriv1_");
}

UNLESS_SANITIZED(each_rank_has_a_copy_of_an_opened_library_that_calls_mpi)
{
    build_part("libmpi.so.12");
    INSIST(shell(PROGRAM SOURCES "opener.c '-Wl,-rpath,$ORIGIN/lib'").status == 0);
    check_prints(EXEC "./a.out libpart.so", "0123");
    check_prints(EXEC "./a.out lib/libpart.so", "0123");
    build_part("libmpi.so.40");
    check_refused(EXEC "./a.out libpart.so", "libpart.so' was built for Open MPI");
}

UNLESS_SANITIZED(a_large_frame_does_not_reach_another_ranks_stack)
{
    build_mpi("libmpi.so.12");
    write_text("deep.c", "int MPI_Finalize(void);\nint main(int argc, char **argv) { volatile char "
                         "frame[12 << 20];\n"
                         "frame[99999] = 0; return argc > 1 ? MPI_Finalize() : frame[99999]; }");
    ran_t ran =
        shell(PROGRAM "-fno-stack-clash-protection deep.c -lmpi && ulimit -c 0 && " EXEC "./a.out");
    CHECK_HAS(ran.err, "rank 0 ");
    CHECK_HAS(ran.err, "raise process.stack");
    exec_ok("-p t3e -n 4 --set process.stack=16MiB ./a.out");
}

TEST(ucx_is_told_to_leave_the_c_library_alone)
{
    build_part("libmpi.so.12");
    write_text(
        "ucm.c",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        "__attribute__((constructor)) void start(void) { puts(getenv(\"UCX_MEM_EVENTS\")); }");
    check_prints(LIBRARY "-o lib/libucm.so ucm.c && " PROGRAM SOURCES
                         "indirect.c -lpart -Wl,--no-as-needed -lucm" RPATH "&& " EXEC "./a.out",
                 "0123nnnnoooo");
}

TEST(a_changed_library_outdates_a_run)
{
    build_part("libmpi.so.12");
    build_indirect();
    write_text("s.yaml", "{platform: t3e, program: ./a.out, ranks: 2}");
    const char *run = "orrery run s.yaml -o out 2>&1";
    CHECK_LACKS(shell("%s", run).out, "reusing");
    CHECK_HAS(shell("%s", run).out, "reusing");
    CHECK_LACKS(shell("echo >>lib/libpart.so; %s", run).out, "reusing");
}

TEST(what_cannot_run_gets_its_cause_and_remedy)
{
    static const char *const cases[][2] = {
        {"gcc -fno-PIE -no-pie main.c", "is linked for a fixed address"},
        {"gcc -static-pie -nostdlib -e main main.c", "is linked statically"},
        {"gcc -c -o a.out main.c", "has not been linked"},
        {"gcc main.c", "links no MPI library"},
        {"cp good a.out; printf '\\267' | dd of=a.out bs=1 seek=18 conv=notrunc",
         "another architecture"},
        {"head -c 2000 good >a.out", "is cut short"},
        {"echo '#!/bin/sh' >a.out", "is a shell script"},
        {": >a.out", "is not a Linux executable"},
        {"cp lib/libpart.so a.out", "is a library"},
        {"echo 'void PMPI_Comm_rank() {}' | gcc -rdynamic main.c -xc -", "holds an MPI library"},
        {"mkdir far; cp good far; ln -sf far/good a.out", "needs libpart.so, which was not found"}};
    build_part("libmpi.so.12");
    build_indirect();
    write_text("main.c", "int main(void) { return 0; }");
    INSIST(shell("mv a.out good").status == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_refused(arena_printf("%s; " EXEC "./a.out", cases[i][0]), cases[i][1]);
    }
    build_part("libmpi.so.40");
    check_refused("rm lib/libmpi*; " EXEC "./good", "libpart.so, which was built for Open MPI");
    build_part("liborrery.so");
    check_refused(EXEC "./good", "libpart.so, which was built by an earlier Orrery");
    check_refused("rm a.out; gcc main.c -Llib -Wl,--no-as-needed -lmpi && " EXEC "./a.out",
                  "a.out' was built by an earlier Orrery");
}

TEST(a_device_of_an_earlier_release_still_loads)
{
    build_mpi("liborrery.so");
    INSIST(shell(LIBRARY "-o mine.so $SOURCE/examples/pull.c -Wl,--no-as-needed -lmpi").status ==
           0);
    exec_ok("-p t3e -n 2 -s ./mine.so -- pingpong");
}
