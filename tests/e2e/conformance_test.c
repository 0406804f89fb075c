/* Runs programs/conformance on every MPI stack. A new device joins by a line here, with the sizes
 * at which it changes protocol. */
#include "tests/harness/commands.h"

static const struct {
    const char *stack, *settings, *thresholds;
} devices[] = {{"mpi-host", "mpi.eager_limit: 1000", "1000"}};

static void check_on_every_device(const char *sweep, const char *parts, int runs)
{
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        ran_t ran = run_scenario(
            arena_printf(
                "platform: qsnet\nstack: %s\nprogram: " BUILD_FOLDER "/tests/programs/conformance\n"
                "args: %s %s\nset: {timeout: 200s, %s}\n%s\nexpect: [{metric: checks, min: 20}]",
                devices[i].stack, parts, devices[i].thresholds, devices[i].settings, sweep),
            "");
        CHECK_HAS(ran.out, arena_printf("%d of %d runs succeeded", runs, runs));
        CHECK_EQUAL(ran.status, 0);
        CHECK_TEXT(
            shell("cat out/runs/*/stderr.txt | grep -v 'ASan\\|False positive\\|For details'").out,
            "");
    }
}

TEST(on_awkward_numbers_of_ranks_with_one_and_several_to_a_node)
{
    check_on_every_device("ranks: [1, 2, 3, 7, 13]\nppn: [1, 3]", "all", 10);
}

TEST(on_the_flow_model_and_with_other_seeds)
{
    check_on_every_device("cases: [{ranks: 4, network.model: flow, seed: 2}, {ranks: 8, ppn: 2, "
                          "placement: cyclic, seed: 3},"
                          " {ranks: 5, nic.queue_depth: 1, network.chunk: 128, seed: 4}]",
                          "all", 3);
}

TEST(with_every_collective_algorithm)
{
    check_on_every_device(
        "cases: [{ranks: 1}, {ranks: 4}, {ranks: 7, ppn: 3}, {ranks: 13}]\nvariants:\n"
        "  a: {mpi.bcast: scatter-allgather, mpi.reduce: rabenseifner, mpi.allreduce: "
        "rabenseifner, mpi.gather: linear,\n"
        "      mpi.scatter: linear, mpi.allgather: bruck, mpi.alltoall: bruck, mpi.reduce_scatter: "
        "pairwise}\n"
        "  b: {mpi.bcast: binomial, mpi.reduce: binomial, mpi.allreduce: ring, mpi.allgather: "
        "ring, mpi.alltoall: pairwise,\n"
        "      mpi.reduce_scatter: binomial, mpi.barrier: dissemination}\n"
        "  c: {mpi.bcast: node-aware, mpi.reduce: node-aware, mpi.allreduce: node-aware, "
        "mpi.barrier: node-aware,\n"
        "      mpi.allgather: recursive-doubling, mpi.alltoall: linear}\n"
        "  d: {mpi.allreduce: [binomial, recursive-doubling]}",
        "collectives", 20);
}
