/* The studies in scenarios/papers run as shipped, and their claims hold. */
#include "tests/harness/commands.h"

static const char *run_paper(const char *name)
{
    ran_t ran = shell("orrery run papers/%s -o out", name);
    CHECK_EQUAL(ran.status, 0);
    CHECK_LACKS(ran.out, "note:");
    CHECK_HAS(ran.out, "[assumed]: holds for");
    return read_text("out/report.html");
}

TEST(both_are_valid)
{
    CHECK_EQUAL(shell("orrery check papers/shmem-mpi papers/overlap").status, 0);
}

UNLESS_SANITIZED(mpi_over_shmem_shows_crossovers_and_predictions)
{
    const char *report = run_paper("shmem-mpi");
    CHECK_HAS(report, "latency of mpi-shmem falls below native");
    CHECK_HAS(report, "predicted");
}

UNLESS_SANITIZED(overlap_predicts_sandias_table_and_says_that_its_machine_is_inferred)
{
    const char *report = run_paper("overlap");
    CHECK_HAS(report, "over 19 predicted rows (4 calibrated on)");
    CHECK_HAS(report, "machine inferred");
}
