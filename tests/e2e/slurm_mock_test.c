/* orrery run --on slurm, against stand-ins for what one real Slurm cannot show. */
#include "tests/harness/watched.h"

#define ON_SLURM "PATH=$PWD/mock:$PATH timeout 60 orrery run s.yaml -o out --on slurm"

static void set_up(const char *bytes)
{
    write_text("s.yaml",
               arena_printf("{platform: t3e, app: pingpong, params: {bytes: %s}}", bytes));
    INSIST(shell("mkdir mock && for name in sbatch squeue scancel scontrol; do "
                 "ln -s $SOURCE/tests/harness/slurm_mock.sh mock/$name; done")
               .status == 0);
}

TEST(tasks_are_followed_on_the_cluster_that_took_them)
{
    static const char *const ways[] = {"SLURM_CLUSTERS=near,far " ON_SLURM,
                                       "SBATCH_CLUSTERS=far " ON_SLURM,
                                       ON_SLURM " --sbatch --clusters=near,far"};
    set_up("[1, 2, 3]");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        ran_t ran = shell("rm -rf out calls queue; MOCK_CLUSTER=far %s", ways[i]);
        CHECK_EQUAL(ran.status, 0);
        CHECK_HAS(ran.out, "3 of 3 runs succeeded");
        CHECK_HAS(ran.err, "job 2 on far, with 2 tasks");
        CHECK_TEXT(shell("tail -n 2 calls | cut -d ' ' -f 1,2").out,
                   "sbatch --clusters=far\nsqueue --clusters=far\n");
    }
}

TEST(the_local_cluster_is_not_asked_for_by_name)
{
    set_up("1");
    CHECK_EQUAL(shell("MOCK_CLUSTER=here " ON_SLURM).status, 0);
    CHECK_LACKS(read_text("calls"), "--clusters");
}

TEST(nothing_is_left_queued_after_an_answer_that_names_no_job)
{
    set_up("1");
    ran_t ran = shell("MOCK_CLUSTER=far MOCK_ANSWER=thanks MOCK_STATUS='PENDING Priority' " ON_SLURM
                      " --sbatch --clusters=far");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "sbatch gave 'thanks'");
    CHECK_TEXT(read_text("queue"), "");
}

TEST(a_task_that_would_never_start_is_cancelled_and_given_up)
{
    static const char *const cases[][2] = {
        {"REQUEUE_HOLD JobHeldUser", "last as REQUEUE_HOLD"},
        {"RESV_DEL_HOLD None", "last as RESV_DEL_HOLD"},
        {"PENDING launch failed requeued held", "last as launch failed requeued held"},
        {"PENDING DependencyNeverSatisfied", "last as DependencyNeverSatisfied"}};
    set_up("1");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran =
            shell("MOCK_CLUSTER=far SLURM_CLUSTERS=far MOCK_STATUS='%s' " ON_SLURM, cases[i][0]);
        CHECK_EQUAL(ran.status, 1);
        CHECK_HAS(ran.out, cases[i][1]);
        CHECK_TEXT(read_text("queue"), "");
    }
}

TEST(a_task_that_a_person_holds_is_waited_for_and_cancelled_with_the_command)
{
    set_up("1");
    ran_t ran =
        AWAITING("MOCK_CLUSTER=far SLURM_CLUSTERS=far MOCK_STATUS='PENDING JobHeldAdmin' " ON_SLURM
                 " 2>said & await grep -qs 'is held' said; kill $!; wait $!");
    CHECK_EQUAL(ran.status, 143);
    CHECK_HAS(read_text("said"), "(JobHeldAdmin); waiting for 'scontrol --clusters=far release");
    CHECK_TEXT(read_text("queue"), "");
}

TEST(options_with_which_tasks_would_be_lost_are_refused)
{
    static const char *const options[] = {"--wait",  "--quiet",     "--export=NONE", "--array=1-9",
                                          "--job=x", "--wrap=true", "--test-only"};
    set_up("1");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        ran_t ran = shell(ON_SLURM " --sbatch %s", options[i]);
        CHECK_EQUAL(ran.status, 2);
        CHECK_HAS(ran.err, arena_printf("leave out '%s'", options[i]));
    }
    CHECK_TEXT(read_text("calls"), "");
    CHECK_EQUAL(shell("MOCK_CLUSTER=here " ON_SLURM " --sbatch --wait-all-nodes=1 "
                      "--sbatch --export=ALL")
                    .status,
                0);
}
