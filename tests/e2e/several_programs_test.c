/* Several programs in one MPI_COMM_WORLD. */
#include "tests/harness/commands.h"

#define ICE "0+1 [ice] [x y] [3]"
#define OCEAN "1+2 [ocean] [] [3]"
#define THRICE(line) line "\n" line "\n" line "\n"

static void build(void)
{
    INSIST(shell("orrery-cc -o ice $SOURCE/tests/programs/prebuilt/coupled.c && "
                 "orrery-cc -o ocean -DSTEP=2 $SOURCE/tests/programs/prebuilt/coupled.c && "
                 "mkdir sea && touch sea/here && cp ocean sea")
               .status == 0);
}

static void check_prints(const char *command, const char *printed)
{
    ran_t ran = shell("%s", command);
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(ran.out, printed);
}

TEST(each_program_has_its_ranks_arguments_variables_and_folder)
{
    build();
    write_text("apps", "# coupled\n-n 3 ./ice x y\n\n-np 3 ./ocean\n");
    const char *plain = THRICE(ICE) THRICE(OCEAN);
    check_prints("mpiexec -n 3 ./ice x y : -n 3 ./ocean", plain);
    check_prints("mpiexec -s mpi-shmem -p t3e -configfile apps", plain);
    check_prints("orrery exec -p t3e -n 3 -o out -- ./ice x y : -n 3 ./ocean", plain);
    check_prints("orrery run out -o again >/dev/null && cat again/runs/*/stdout.txt", plain);
    check_prints("mpiexec -genv OWN g -n 3 ./ice x y : -n 3 -env OWN o -wdir sea ./ocean",
                 THRICE(ICE "g") THRICE(OCEAN "o here"));
    check_prints("mpirun -x OWN=i ./ice : ./ice z", "0+1 [ice] [] [1]i\n1+1 [ice] [z] [1]\n");
    check_prints("orrery exec -p t3e -n 1 ./ice : z", "0+1 [ice] [: z] [1]\n");

    /* Each program's second and third ranks share translations, which must not get mixed. */
    check_prints("gcc -I" BUILD_FOLDER "/include/orrery -o ocean -DSTEP=2 "
                 "$SOURCE/tests/programs/prebuilt/coupled.c $(orrery-cc -showme:link) && "
                 "mpiexec -n 3 ./ice x y : -n 3 ./ocean",
                 plain);
}

TEST(each_program_may_name_its_hosts)
{
    build();
    CHECK_EQUAL(shell("mpiexec -o out -host a -n 3 ./ice : -host b:3 ./ocean").status, 0);
    double time = value_of("time");
    CHECK_EQUAL(shell("mpiexec -o out -ppn 3 -n 3 ./ice : -n 3 ./ocean").status, 0);
    CHECK_EQUAL(value_of("time"), time);
    CHECK_EQUAL(shell("mpiexec -o out -n 3 ./ice : -n 3 ./ocean").status, 0);
    CHECK(value_of("time") != time);
}

TEST(a_scenario_lists_them_and_may_sweep_their_shares)
{
    build();
    ran_t ran =
        run_scenario("platform: t3e\nranks: 6\nparams: {n: [1, 3]}\ninputs: sea\nprograms:\n"
                     "- {program: ./ice, args: x y, ranks: '${n}'}\n"
                     "- {program: ./ocean, env: {OWN: o}, folder: sea}\n",
                     "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(read_text("out/results.csv"), "./ice : ./ocean");
    const char *printed = shell("cat out/runs/*/stdout.txt").out;
    CHECK_HAS(printed, THRICE(ICE) THRICE(OCEAN "o here"));
    CHECK_HAS(printed, "[1]\n" THRICE("1+2 [ocean] [] [5]o here"));
    CHECK_HAS(shell("orrery run s.yaml -o out 2>&1").out, "reusing");
    CHECK_LACKS(shell("echo >>ocean; orrery run s.yaml -o out 2>&1").out, "reusing");
    run_scenario(
        "{platform: t3e, program: ./ice, ranks: 1, args: '${programs}', params: {programs: 8}}",
        "");
    CHECK_HAS(shell("cat out/runs/*/stdout.txt").out, "[ice] [8]");
}

TEST(what_cannot_be_is_refused)
{
#define CHECK_OF(keys) "echo '{platform: t3e, " keys "}' >s.yaml; orrery check s.yaml"
    static const char *const cases[][2] = {
        {"mpiexec -n 2 ./ice :", "give a program on each side of ':'"},
        {"mpiexec -n 2 ./ice : -n 2 pingpong", "pingpong is built in"},
        {"mpiexec ./ice : $PROGRAMS/shmem", "run it alone"},
        {"mpiexec ./ice : -host b ./ocean", "only some programs name their hosts"},
        {"mpiexec ./ice : -wdir nowhere ./ocean", "cannot enter 'nowhere'"},
        {"mpiexec -x LD_LIBRARY_PATH=a ./ice : -x LD_LIBRARY_PATH=b ./ocean", "cannot differ"},
        {"mpiexec -s smpi ./ice : ./ocean", "the smpi stack has all ranks run one program"},
        {"mpiexec -configfile apps ./ice", "'apps' is to give the programs"},
        {CHECK_OF("programs: [./ice]"), "{program: ./ocean"},
        {CHECK_OF("programs: [{program: ice}, {program: ice, ranks: 1}]"), "'ice' has no 'ranks'"},
        {CHECK_OF("ranks: 3, programs: [{program: ice, ranks: 2}]"), "its programs need 2"},
        {CHECK_OF("program: ice, programs: [{program: ice, ranks: 2}]"), "keep one"}};
    build();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran = shell("%s", cases[i][0]);
        CHECK_EQUAL(ran.status, 2);
        CHECK_HAS(ran.err, cases[i][1]);
    }
}
