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
    write_text("a.c", "#include <mpi.h>\n#include <stdio.h>\n"
                      "__attribute__((weak)) const char *sg_actor_self_get_name(void);\n"
                      "__attribute__((weak)) double simgrid_get_clock(void);\n"
                      "int main(void) {\n"
                      "  int rank;\n"
                      "  MPI_Init(0, 0);\n"
                      "  MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                      "  MPI_Barrier(MPI_COMM_WORLD);\n"
                      "  printf(\"%d %s %.9f %.9f\\n\", rank, sg_actor_self_get_name(),\n"
                      "         simgrid_get_clock(), MPI_Wtime());\n"
                      "  return MPI_Finalize();\n"
                      "}\n");
    write_cluster(2, "");
    ran_t ran = shell("orrery-cc -o a a.c && orrery exec -p p.xml -n 2 --set cpu.model=none "
                      "--set engine.scheduler=simgrid -- ./a | sort");
    CHECK_TEXT(ran.out, "0 0 0.000002000 0.000002000\n1 1 0.000002000 0.000002000\n");
}
