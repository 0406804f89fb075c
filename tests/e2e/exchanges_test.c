/* The newer ways to pass data, against closed forms. A message crosses two links of 1 us and 1
 * GB/s.
 */
#include "tests/harness/commands.h"

#define RUN "-p p.xml --set cpu.model=none "

TEST(only_the_last_partition_is_left_to_send_when_the_work_ends)
{
    write_cluster(2, "");
    exec_ok(RUN "-n 2 $PROGRAMS/exchanges partitions");
    CHECK_NEAR(value_of("took"), 4e-3 + 2e-6 + 10e-6, 1e-4);
    CHECK_EQUAL(value_of("messages"), 1 + 4);
}

TEST(blocks_for_two_neighbours_share_the_senders_link)
{
    write_cluster(8, "");
    exec_ok(RUN "-n 8 --set network.model=flow $PROGRAMS/exchanges neighbours");
    CHECK_NEAR(value_of("took"), 2e-6 + 2 * 10e-6, 1e-4);
}

TEST(each_start_of_a_persistent_barrier_takes_its_rounds)
{
    write_cluster(8, "");
    exec_ok(RUN "-n 8 $PROGRAMS/exchanges persistent");
    CHECK_NEAR(value_of("took"), 10 * 3 * 2e-6, 1e-4);
}

TEST(sessions_need_no_mpi_init_and_may_follow_each_other)
{
    static const char *const stacks[] = {"mpi-host", "mpi-offload", "mpi-shmem", "mpi-t3d"};
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++) {
        exec_ok("-p qsnet -s %s -n 2 $PROGRAMS/exchanges sessions", stacks[i]);
        CHECK_EQUAL(value_of("checks"), 2);
    }
    CHECK_HAS(shell("orrery exec -p qsnet -n 2 $PROGRAMS/exchanges sessions late").err,
              "called MPI_Barrier after MPI_Session_finalize");
}

TEST(a_doubled_spin_ends_in_a_program_that_has_only_a_session)
{
    exec_ok("-p infiniband -n 2 --set timeout=20s $PROGRAMS/exchanges spin");
    CHECK(value_of("took") > 1e-3 && value_of("took") < 1.5e-3);
}
