/* SimGrid's scheduler must give what the fast one does, to the byte. */
#include "tests/harness/workloads.h"

static void compare_schedulers(const char *options)
{
    GPtrArray *all = workloads();
    LIST_FOR_EACH (const char, workload, all) {
        const char *fast = workload_outcome(workload, options);
        const char *simgrid = arena_printf("%s --set engine.scheduler=simgrid", options);
        CHECK_TEXT(workload_outcome(workload, simgrid), fast);
    }
}

TEST(on_every_stack)
{
    compare_schedulers(
        "--set noise.duration=3us --set noise.period=40us --set background.load=0.2");
}

UNLESS_SANITIZED(on_every_stack_with_flows)
{
    compare_schedulers("--set network.model=flow");
}

TEST(each_rank_runs_in_its_own_actor_by_simgrids_clock)
{
    build_device("s/^static void \\*pull_open.*/__attribute__((weak)) const char "
                 "*sg_actor_self_get_name(void);\\n__attribute__((weak)) double "
                 "simgrid_get_clock(void);\\nint printf(const char *, ...);\\n&/; "
                 "/^static bool pull_probe/{n;s/$/ printf(\"%s %.9f\\\\n\", "
                 "sg_actor_self_get_name(), simgrid_get_clock());/}");
    write_text("a.c", "#include <mpi.h>\n#include <unistd.h>\n"
                      "int main(void) {\n"
                      "  MPI_Init(0, 0);\n"
                      "  usleep(2);\n"
                      "  MPI_Iprobe(0, 0, MPI_COMM_WORLD, &(int){0}, MPI_STATUS_IGNORE);\n"
                      "  return MPI_Finalize();\n"
                      "}\n");
    write_cluster(2, "");
    ran_t ran = shell("orrery-cc -o a a.c && orrery exec -p p.xml -n 2 -s ./mine.so --set "
                      "cpu.model=none --set engine.scheduler=simgrid -- ./a | sort -u");
    CHECK_TEXT(ran.out, "0 0.000002000\n1 0.000002000\n");
}
