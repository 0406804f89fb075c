/* mpiexec with the command lines of real job scripts, and orrery's own options. */
#include "support/files.h"
#include "tests/harness/commands.h"

/* ./where prints each rank's node, then $A, $B, its arguments, and the file "here" if there is one.
 */
static void build_where(void)
{
    write_text(
        "where.c",
        "#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
        "int main(int c, char **v) { char name[MPI_MAX_PROCESSOR_NAME]; int n, rank, all[256];\n"
        "MPI_Init(0, 0); MPI_Get_processor_name(name, &n);\n"
        "int node = atoi(name + strcspn(name, \"0123456789\"));\n"
        "MPI_Comm_size(MPI_COMM_WORLD, &n); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
        "MPI_Gather(&node, 1, MPI_INT, all, 1, MPI_INT, 0, MPI_COMM_WORLD);\n"
        "if (rank == 0) { for (int i = 0; i < n; i++) printf(\"%d\", all[i]);\n"
        "if (getenv(\"A\")) printf(\" A=%s\", getenv(\"A\"));\n"
        "if (getenv(\"B\")) printf(\" B=%s\", getenv(\"B\"));\n"
        "for (int i = 1; i < c; i++) printf(\" %s\", v[i]);\n"
        "if (fopen(\"here\", \"r\")) printf(\" here\"); }\n"
        "return MPI_Finalize(); }\n");
    INSIST(shell("orrery-cc -o where where.c").status == 0);
}

static void check_prints(const char *command, const char *printed)
{
    ran_t ran = shell("%s", command);
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(ran.out, printed);
}

static void check_refused(const char *command, const char *message)
{
    guint files = folder_list(".", "")->len;
    ran_t ran = shell("%s", command);
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, message);
    CHECK_TEXT(ran.out, "");
    CHECK_EQUAL(folder_list(".", "")->len, files);
}

TEST(ranks_for_each_socket_are_spread_over_the_node)
{
    const char *launch = "mpirun -n 2 -p fritz --set node.socket_latency=1s -o out";
    shell("%s -ppn 2 pingpong", launch);
    CHECK(value_of("latency") < 1e-3);
    shell("%s --map-by ppr:1:socket pingpong", launch);
    CHECK_NEAR(value_of("latency"), 1, 1e-3);
}

/* qsnet2 has one socket of two cores, and infiniband two sockets. */
TEST(ranks_go_where_a_real_launcher_would_put_them)
{
    static const char *const cases[][2] = {
        {"", "0"},
        {"-np 3", "012"},
        {"--n=3 -oversubscribe --allow-run-as-root --bind-to core --mca btl self,vader", "012"},
        {"-n 4 -ppn 2", "0011"},
        {"-c 5 -N 2", "00112"},
        {"-perhost 3", "000"},
        {"-n 4 -genv I_MPI_PERHOST 2", "0011"},
        {"-n 4 --map-by ppr:2:node:PE=4", "0011"},
        {"-n 4 --map-by ppr:2:node --rank-by node", "0101"},
        {"-n 4 -npernode 2 -bynode", "0101"},
        {"-n 3 --map-by node", "012"},
        {"-n 3 --map-by :OVERSUBSCRIBE", "012"},
        {"-n 4 --map-by core", "0011"},
        {"-n 4 --map-by socket", "0011"},
        {"-n 4 -p sp3 --map-by slot:pe=2", "0011"},
        {"-n 6 -p infiniband --map-by ppr:2:socket", "000011"},
        {"-n 4 --set node.sockets=3 -npersocket 1", "0001"},
        {"-n 4 -p infiniband --rank-by core --map-by socket", "0000"},
        {"-n 3 -host localhost", "000"},
        {"-n 4 -hosts node1,node2", "0101"},
        {"-H a:2 -H b:2", "0011"},
        {"-H a,a,b,", "001"},
        {"-hosts a:4,b:4 -ppn 2", "0011"},
        {"-hostfile slots", "000111"},
        {"-f slots -n 4", "0001"},
        {"--hostfile slots -n 4 --map-by node", "0101"},
        {"--hostfile slots -n 4 --map-by node --rank-by slot", "0011"},
        {"--hostfile slots -n 4 --map-by core:SPAN", "0011"},
        {"-machinefile repeats", "000111"},
        {"-machinefile repeats --map-by core", "000111"},
        {"-f names", "01"},
        {"-f names -ppn 3", "000111"},
        {"-f names --map-by core", "0011"},
        {"-genv HYDRA_HOST_FILE=slots", "000111"}};
    build_where();
    write_text("slots",
               "\xef\xbb\xbf# two\r\na.example slots = 3  max_slots=8\r\n\r\n\tb:3 # last");
    write_text("repeats", "a\na\na\nb\nb\nb\n");
    write_text("names", "a\nb\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_prints(arena_printf("mpirun %s ./where", cases[i][0]), cases[i][1]);
    }
}

UNLESS_SANITIZED(ranks_get_their_variables_folder_and_arguments)
{
    build_where();
    check_prints("B=2 mpiexec -x A=x=y -x B where -n 3", "0 A=x=y B=2 -n 3");
    check_prints("mpiexec -env A -1 -genv A 2 -genv B=3 ./where", "0 A=-1 B=3");
    check_prints("A=1 B=2 mpiexec -genvlist B ./where", "0 B=2");
    check_prints("A=1 mpiexec -envnone -env B '' ./where", "0 B=");
    write_text("sub/here", "");
    write_cluster(2, "");
    check_prints("mpiexec -n 2 -p p.xml -o out -wdir sub ../where", "01 here");
    CHECK(value_of("time") > 0);
    check_prints("cp where sub/stream && mpiexec -path sub stream", "0");
    check_prints("cp where pingpong && mpiexec -n 2 pingpong", "01");
}

TEST(what_cannot_be_obeyed_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"--output tag pingpong", "--output cannot be obeyed"},
        {"-l pingpong", "-l cannot be obeyed"},
        {"--map-by seq pingpong", "--map-by seq cannot be obeyed"},
        {"--map-by core:PE-LIST=1 pingpong", "'PE-LIST=1' cannot be obeyed"},
        {"--map-by ppr:2 pingpong", "write ppr:N:node"},
        {"-p infiniband -n 4 --map-by socket pingpong", "--map-by socket cannot be obeyed"},
        {"--mca coll_tuned_allreduce_algorithm 4 pingpong", "algorithm cannot be obeyed"},
        {"-x OMPI_MCA_rmaps_base_mapping_policy=node pingpong", "policy cannot be obeyed"},
        {"-H a:1,b:3 pingpong", "unevenly"},
        {"-H a:2,b:2 -n 8 pingpong", "goes round its slots twice"},
        {"-H a,b -n 4 --set placement=random pingpong", "give one or the other"},
        {"-H a,b -f bad pingpong", "-H and -f both name the hosts"},
        {"-H 'n[1-4]' pingpong", "name each host in full"},
        {"-H a:0 pingpong", "slots"},
        {"-hostfile bad pingpong", "bad:2: cannot read '4'"},
        {"-hostfile missing pingpong", "no such file"},
        {"-hostfile empty pingpong", "names no host"},
        {"-n 2 -wdir missing pingpong", "cannot enter 'missing'"},
        {"-oversubscrib pingpong", "did you mean '-oversubscribe'"},
        {"-hostname a pingpong", "unknown option '-hostname'"},
        {"--oversubscribe=no pingpong", "takes no value"},
        {"-n", "-n needs a value"},
        {"-genv A", "needs a name and a value"},
        {"-n 2", "give a program"},
        {"", "give a program"}};
    write_text("bad", "a\nb 4\n");
    write_text("empty", "# none\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_refused(arena_printf("mpiexec %s", cases[i][0]), cases[i][1]);
    }
    check_refused("SLURM_NTASKS=8 mpiexec pingpong", "say how many ranks");
    CHECK_EQUAL(shell("SLURM_NTASKS=8 mpiexec -n 2 pingpong").status, 0);
    CHECK_HAS(shell("mpiexec -help").out, "Usage: mpiexec");
}

UNLESS_SANITIZED(a_program_refuses_other_launchers)
{
    static const char *const signs[] = {"PMI_SIZE=2 PMI_RANK=0", "OMPI_COMM_WORLD_SIZE=4",
                                        "PMIX_RANK=1",           "SLURM_STEP_NUM_TASKS=2",
                                        "ALPS_APP_PE=1",         "PALS_RANKID=1",
                                        "FLUX_JOB_SIZE=2",       "FLUX_TASK_RANK=1"};
    build_where();
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        check_refused(arena_printf("%s ./where", signs[i]), "start it with orrery-mpiexec");
        check_prints(arena_printf("%s mpiexec -n 2 ./where", signs[i]), "01");
    }
    check_prints("PMI_SIZE=1 PMI_RANK=0 ./where", "0");
    check_prints("SLURM_NTASKS=4 SLURM_PROCID=0 I_MPI_PERHOST=2 ./where : -n 2", "0 : -n 2");
    check_prints("SLURM_STEP_NUM_TASKS=2 SLURM_PTY_PORT=1 SLURM_TASK_PID=1 ./where", "0");
}

TEST(the_launcher_for_cmake_may_be_on_the_path)
{
    ran_t ran =
        shell("mkdir -p bin/bin; cp $SOURCE/packaging/mpiexec_for_cmake.sh bin/bin/mpiexec; "
              "chmod +x bin/bin/mpiexec; PATH=bin/bin:$PATH timeout 20 mpiexec -n 2 pingpong");
    CHECK_EQUAL(ran.status, 0);
}

TEST(an_option_is_named_in_place_of_a_line)
{
    check_refused("orrery exec -p t3e -n 2 --set ranks=2 pingpong", "is also set by -n;");
}

TEST(a_word_is_never_taken_for_a_short_option_and_its_value)
{
    check_refused("orrery exec -p t3e -oversubscribe pingpong", "unknown option '-oversubscribe'");
    check_refused("orrery exec -p t3e -hostfile f pingpong", "unknown option '-hostfile'");
    check_refused("orrery exec -p t3e -npernode 2 pingpong", "not a number of ranks");
    check_refused("orrery run tour --fresh=no", "--fresh takes no value");
    check_refused("orrery run tour -p t3e", "unknown option '-p'");
    check_refused("orrery run tour -o", "-o needs a value");
    check_refused("orrery run tour -j", "-j needs a value");
    check_refused("orrery show t3e -x", "unknown option '-x'");
    build_where();
    check_prints("orrery exec --platform=t3e -np 4 -ppn 2 ./where -n 1", "0011 -n 1");
    check_prints("orrery exec -p t3e -n3 -- ./where -- x", "012 -- x");
}

TEST(output_that_cannot_be_written_fails_the_command)
{
    static const char *const commands[] = {"orrery list apps", "orrery list parameters",
                                           "orrery --version", "orrery check tour",
                                           "mpiexec --help",   "orrery-cc -show"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        ran_t ran = shell("%s >/dev/full", commands[i]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.err, "cannot write to standard output");
    }
}
