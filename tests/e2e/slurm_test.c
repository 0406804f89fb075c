/* orrery run --on slurm, against a real Slurm whose arrays hold three tasks. */
#include "support/files.h"
#include "tests/harness/watched.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ON_SLURM "orrery run s.yaml -o out --on slurm"
#define ODD_FOLDER "o u't $(touch x) `touch y` %j \\ \"\n#SBATCH -p none"

enum {
    EXIT_SKIPPED = 77
};

static GPid cluster;
static int cluster_input;

static void stop_cluster(void)
{
    close(cluster_input);
    waitpid(cluster, NULL, 0);
}

/* Both are held until both are known, so that they differ. */
static void find_free_ports(const char *ports[2])
{
    int sockets[2];
    for (int i = 0; i < 2; i++) {
        struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        sockets[i] = socket(AF_INET, SOCK_STREAM, 0);
        INSIST(bind(sockets[i], (void *)&address, sizeof address) == 0 &&
               getsockname(sockets[i], (void *)&address, &(socklen_t){sizeof address}) == 0);
        ports[i] = arena_printf("%u", ntohs(address.sin_port));
    }
    close(sockets[0]);
    close(sockets[1]);
}

static void skip(const char *reason)
{
    bool is_required = g_getenv("ORRERY_REQUIRE_SLURM") != NULL;
    printf("\n%s: the test of Slurm, because %s\n", is_required ? "Failed" : "Skipped", reason);
    tree_remove(path_absolute("."), NULL);
    exit(is_required ? EXIT_FAILURE : EXIT_SKIPPED);
}

static void need_cluster(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip("the plain build runs it");
#endif
    if (cluster != 0) {
        return;
    }
    const char *folder = arena_take(g_dir_make_tmp("orrery-slurm-XXXXXX", NULL));
    const char *script = SOURCE_FOLDER "/tests/harness/slurm_cluster.sh";
    const char *argv[] = {script, folder, "", "", NULL};
    int output = -1;
    char answer[1024] = "its script said nothing";
    find_free_ports(argv + 2);
    g_setenv("SLURM_CONF", path_join(folder, "slurm.conf"), TRUE);
    INSIST(g_spawn_async_with_pipes("/", (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                    &cluster, &cluster_input, &output, NULL, NULL));
    atexit(stop_cluster);
    if (fgets(answer, sizeof answer, fdopen(output, "r")) == NULL ||
        strcmp(answer, "ready\n") != 0) {
        skip(g_strchomp(answer));
    }
}

TEST(arrays_give_the_results_of_a_local_run)
{
    need_cluster();
    write_text("s.yaml",
               "title: \"$(touch z) 'a'\\n#SBATCH -p none\"\nplatform: t3e\napp: pingpong\n"
               "params: {bytes: {from: 1, to: 7, step: 1}}\nset: {node.latency: 1us}\n");
    g_setenv("ODD", ODD_FOLDER, TRUE);
    ran_t ran =
        shell("orrery run s.yaml -o \"$ODD\" --trace --on slurm --tasks 5 --partition other "
              "--account 'a b' --time 7 -j 2 --memory 1GiB --sbatch --comment=mine");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.err, ", with 3 tasks\n");
    CHECK_HAS(ran.err, ", with 2 tasks\n");
    CHECK_HAS(ran.out, "node.latency had no effect");
    CHECK_TEXT(shell("squeue -hr -t all -p other -o '%%a %%l %%c %%m %%k' | uniq -c | xargs").out,
               "5 a b 7:00 2 1G mine\n");
    CHECK_EQUAL(shell("orrery run s.yaml -o local --trace").status, 0);
    CHECK(have_same_reports("local", ODD_FOLDER));
    CHECK_EQUAL(folder_list(".", "")->len, 3);

    ran = shell("orrery run s.yaml -o \"$ODD\" --trace --on slurm");
    CHECK_TEXT(ran.err, "orrery: reusing 7 of 7 runs; --fresh runs them again\n");
    CHECK(have_same_reports("local", ODD_FOLDER));
}

TEST(a_lost_task_is_submitted_again_for_what_it_had_left)
{
    need_cluster();
    write_watched("params: {id: [a, b]}\nset: {cpu.model: none}");
    ran_t ran = AWAITING("touch hold-b; " ON_SLURM " --tasks 1 & await_log +b; scancel --me; "
                         "await_log '+b +b'; rm hold-b; wait $!");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.err, "ended too soon (CANCELLED); submitting it again");
    CHECK_TEXT(take_log(), "+a -a +b +b -b ");
    CHECK_EQUAL(shell("orrery run s.yaml -o local").status, 0);
    CHECK(have_same_reports("local", "out"));
}

TEST(an_interruption_cancels_the_tasks_and_keeps_finished_runs)
{
    need_cluster();
    write_watched("params: {id: [a, b]}");
    /* A shell has its background commands ignore Ctrl-C. */
    ran_t ran = AWAITING("touch hold-b; env --default-signal=INT " ON_SLURM " & await_log +b; "
                         "await test -e out/runs/1/orrery-result.json; " ON_SLURM
                         "; kill -INT $!; wait $!");
    CHECK_EQUAL(ran.status, 130);
    CHECK_HAS(ran.err, "Slurm still has tasks for this folder");
    CHECK_TEXT(shell("squeue -h -t pending,running").out, "");
    CHECK_HAS(read_text("out/results.csv"), "\n1,ok,");
    CHECK_HAS(read_text("out/results.csv"), "\n2,not-run,");
}

TEST(a_task_that_never_gets_anywhere_is_given_up)
{
    need_cluster();
    write_watched("params: {id: a}");
    ran_t ran = AWAITING("release() { squeue -h -t pending -o %%A | xargs -r scontrol release; "
                         "test -e out/report.html; }; " ON_SLURM " --sbatch --hold 2>said & "
                         "await test -s said; echo >>watched; await release; wait $!");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.out,
              "its Slurm task was lost 3 times, last as FAILED; see out/orrery-tasks/1.log");
    CHECK_HAS(read_text("out/orrery-tasks/1.log"), "not the sweep that was submitted");
    CHECK_TEXT(take_log(), "");
}

TEST(tasks_wait_for_nodes_that_are_down)
{
    need_cluster();
    write_text("s.yaml", "{platform: t3e, app: pingpong}");
    ran_t ran =
        AWAITING("scontrol update nodename=node state=drain reason=test; " ON_SLURM " 2>said & "
                 "await test -s said; scontrol update nodename=node state=resume; wait $!");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "1 of 1 runs succeeded");
}

TEST(a_refused_job_loses_nothing)
{
    need_cluster();
    run_scenario("{platform: t3e, app: pingpong}", "&& cp -r out before");
    ran_t ran = shell(ON_SLURM " --set bytes=9 --partition nowhere");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "Slurm refused the job; check --partition");
    CHECK_HAS(ran.err, "invalid partition specified: nowhere");
    CHECK(have_same_reports("before", "out"));

    ran = shell(ON_SLURM " --set bytes=9 --memory 900GiB || " ON_SLURM);
    CHECK_HAS(ran.err, "Memory specification can not be satisfied");
    CHECK_HAS(ran.err, "reusing 1 of 1 runs");
    CHECK(have_same_reports("before", "out"));
}

TEST(defaults_for_other_jobs_do_not_reach_the_tasks)
{
    need_cluster();
    write_watched("params: {id: a}");
    write_text("errors", "mine");
    /* The limit is part of a run's hash, so a task that lacked it would refuse the sweep. */
    ran_t ran = AWAITING("touch hold-a; OMP_THREAD_LIMIT=2 SBATCH_EXPORT=NONE SBATCH_WAIT=1 "
                         "SBATCH_ERROR=$PWD/errors SQUEUE_PARTITION=other " ON_SLURM " 2>said & "
                         "await grep -qs submitted said; rm hold-a; wait $!");
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(take_log(), "+a -a ");
    CHECK_TEXT(read_text("errors"), "mine");
}

TEST(a_task_that_is_requeued_and_held_is_replaced)
{
    need_cluster();
    write_watched("params: {id: a}");
    ran_t ran = AWAITING("touch hold-a; timeout 100 " ON_SLURM " & await_log +a; "
                         "scontrol requeuehold state=specialexit $(squeue -h -o %%i); "
                         "await_log '+a +a'; rm hold-a; wait $!");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.err, "would never start, and is cancelled (SPECIAL_EXIT); submitting it again");
    CHECK_TEXT(shell("squeue -h -t pending,special_exit").out, "");
}

TEST(a_hold_is_waited_for_until_the_advised_command_releases_it)
{
    need_cluster();
    write_text("s.yaml", "{platform: t3e, app: pingpong}");
    ran_t ran =
        AWAITING("timeout 100 " ON_SLURM " --sbatch --hold 2>said & "
                 "await grep -qs 'is held' said; $(grep held said | cut -d \\' -f 2); wait $!");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(read_text("said"), "is held (JobHeldUser)");
}

TEST(srun_may_start_a_program_once_and_a_batch_script_may_too)
{
    need_cluster();
    write_text("p.c", "#include <mpi.h>\n#include <stdio.h>\n"
                      "int main(void) { MPI_Init(0, 0); puts(\"ran\"); return MPI_Finalize(); }");
    ran_t ran = shell("orrery-cc p.c && srun -n 2 ./a.out");
    CHECK_EQUAL(ran.status, 2);
    CHECK_TEXT(ran.out, "");
    CHECK_HAS(ran.err, "another launcher started it");
    CHECK_TEXT(shell("srun -n 1 ./a.out").out, "ran\n");
    CHECK_TEXT(AWAITING("sbatch -Q -n 2 -o said --wrap './a.out; touch over'; "
                        "await test -e over; cat said")
                   .out,
               "ran\n");
}
