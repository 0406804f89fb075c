/* The PVM library and stack, through programs/pvm. The links of p.xml have 1 us and 1 GB/s. */
#include "tests/harness/commands.h"

#define SUITE BUILD_FOLDER "/tests/programs/pvm"
#define APART "$SOURCE/tests/programs/pvm/apart/"

static void check_conformance(const char *sweep, int runs)
{
    ran_t ran = run_scenario(arena_printf("program: " SUITE "\nset: {timeout: 200s}\n%s\n"
                                          "expect: [{metric: checks, min: 700}]",
                                          sweep),
                             "");
    CHECK_HAS(ran.out, arena_printf("%d of %d runs succeeded", runs, runs));
    CHECK_EQUAL(ran.status, 0);
    CHECK_TEXT(shell("cat out/runs/*/stderr.txt | grep -e failed -e libpvm -e 'left the'").out, "");
}

TEST(conforms_on_awkward_numbers_of_tasks)
{
    check_conformance("platform: ap3000\nranks: [1, 2, 5, 12]", 4);
    CHECK_HAS(read_text("out/results.csv"), ",ap3000,pvm,");
}

TEST(conforms_on_shared_nodes_the_flow_model_and_a_platform_without_costs)
{
    write_cluster(3, "");
    check_conformance("cases:\n- {platform: qsnet, ranks: 5, ppn: 2, seed: 2, nic.queue_depth: 1}\n"
                      "- {platform: t3e, ranks: 2, network.model: flow, seed: 3}\n"
                      "- {platform: p.xml, ranks: 3, cpu.model: none, seed: 4}",
                      3);
    CHECK_EQUAL(value_where("qsnet", "hosts"), 3);
}

TEST(operations_take_their_closed_form_times)
{
    /* In microseconds. The last three are for 1000 bytes. */
    const double nic_send = 0.3, nic_take = 0.2, way = 2;
    const double send = 3 + nic_send, take = nic_take + 2, call = 0.5, server = 10;
    const double match = 0.1, poll = 1;
    const double wire = 1, copy = 2, convert = 4;
    const double message = send + way + 4 * wire + take;
    const double raw = message + 2 * (call + 4 * copy);
    const double round_trip = send + 2 * (way + server) + 0.013 * wire + take;
    const double broadcast = 3 * send + way + 2 * wire + take;
    const double coding = call + 2 * (copy + convert);
    const double fan_in = coding + send + way + 2 * wire + 3 * (take + coding);
    const struct {
        const char *metric;
        double time;
    } cases[] = {{"raw", 2 * raw},
                 {"xdr", 2 * (raw + 2 * 4 * convert)},
                 {"xdr_shorts", 2 * (raw + 2 * 4 * convert)},
                 {"xdr_bytes", 2 * raw},
                 {"in_place", 2 * (raw - 4 * copy)},
                 {"in_place_gaps", 2 * raw},
                 {"direct", message + 4 * copy},
                 {"fragments", message + 36 * wire + 40 * copy},
                 {"psend_returns", send + 36 * wire},
                 {"timeout", 500 + poll},
                 {"probe", poll},
                 {"fifth", 4 * (nic_take + match) + take},
                 {"gsize", round_trip},
                 {"frozen_gsize", 0},
                 {"barrier", round_trip + 2 * 3 * server},
                 {"bcast", round_trip + 0.016 * wire + broadcast},
                 {"frozen_bcast", broadcast},
                 {"scatter", broadcast + 4 * coding},
                 {"gather", fan_in},
                 {"reduce", fan_in}};
    write_cluster(5, "");
    run_scenario("platform: p.xml\nranks: 5\nprogram: " SUITE "\nargs: timing\n"
                 "set: {cpu.model: [none, counted], nic.send_overhead: 300ns, "
                 "nic.recv_overhead: 200ns, node.copy_bandwidth: 500MB/s, pvm.send_overhead: 3us, "
                 "pvm.recv_overhead: 2us, pvm.pack_time: 500ns, pvm.xdr_bandwidth: 250MB/s, "
                 "pvm.server_time: 10us, pvm.match_time: 100ns, pvm.poll_time: 1us, "
                 "pvm.fragment: 4000, core.clock: 1e6GHz}",
                 "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_set_context(cases[i].metric);
        double error = 1e6 * value_where("none", cases[i].metric) - cases[i].time;
        harness_check(fabs(error) < 0.0015, __FILE__, __LINE__, "%g us out",
                      error); /* 1 ns ticks */
    }
    /* Three blocks of 500 additions, at 1 Gflop/s. The program's own code takes no time. */
    CHECK_NEAR(value_where("counted", "sum") - value_where("counted", "reduce"), 1.5e-6, 0.02);
    CHECK_NEAR(1e6 * value_where("counted", "reduce"), fan_in, 0.002);
}

static ran_t make_mistake(const char *name)
{
    return shell("orrery exec -p ap3000 -n 4 " SUITE " %s", name);
}

TEST(a_deadlock_names_each_call_and_what_it_waits_for)
{
    ran_t ran = make_mistake("deadlock");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "deadlock: 3 of 4 ranks wait");
    CHECK_HAS(ran.err,
              "rank 0: t40001 in pvm_recv from t100004 (rank 3, which has exited) with tag "
              "7; unmatched messages: 1, the oldest from t100004 (rank 3, which has "
              "exited) with tag 8\n");
    CHECK_HAS(ran.err, "rank 1: t80002 in pvm_barrier of group 'all', to which 1 of 4 tasks have");
    CHECK_HAS(ran.err, "rank 2: tc0003 in pvm_reduce from t40001 (rank 0) with tag 5");
    CHECK_HAS(make_mistake("no-reduce").err, "with tag 5, for a scatter, gather or reduce\n");
}

TEST(errors_are_printed_or_end_the_task_as_the_program_asks)
{
    const int statuses[] = {0, 0, 1, 134};
    for (int action = 0; action < 4; action++) {
        ran_t ran = make_mistake(arena_printf("%d", action));
        CHECK_EQUAL(ran.status, statuses[action]);
        CHECK((strstr(ran.err, "libpvm [t80002]: pvm_initsend(): Bad parameter\n") != NULL) ==
              (action > 0));
        CHECK((strstr(ran.err, "libpvm [t80002]: went on: Bad parameter\n") != NULL) ==
              (action < 2));
    }
}

TEST(mistakes_that_have_no_error_code_get_a_note)
{
    CHECK_HAS(make_mistake("deserters").err, "left the group 'all' before the root came");
    CHECK_HAS(make_mistake("stranger").err, "rank 1: pvm_send: no task has the tid t80066");
}

static ran_t run_spawner(const char *options, const char *role, int status)
{
    ran_t ran = shell("orrery exec -o out %s ./spawner %s", options, role);
    CHECK_EQUAL(ran.status, status);
    CHECK_LACKS(ran.out, "survived");
    return ran;
}

static void check_starts(void)
{
    CHECK_LACKS(run_spawner("-p ap3000 -n 6", "family", 0).err, "only rank 0");
    ran_t ran = run_spawner("-p ap3000 -n 4 --ppn 2", "places", 0);
    CHECK_HAS(ran.err, "cannot start 'other': a run has one program, and this one is 'spawner'");
    CHECK_HAS(ran.err, "started 1 of 3 tasks, since each needs a rank that has had none");

    /* The request stays in its node; the start, and the two legs of the child's exit, do not. */
    run_spawner("-p p.xml -n 3 --set cpu.model=none --set pvm.spawn_time=1ms", "one", 0);
    CHECK_NEAR(value_of("time"), 1e-3 + 0.2e-6 + 3 * 2e-6, 1e-4);

    ran = run_spawner("-p ap3000 -n 2", "meet", 1);
    CHECK_HAS(ran.err, "deadlock: 1 of 2 ranks wait");
    CHECK_HAS(ran.err, "only rank 0 ran, and it spawned no task; pvm.start=all starts every rank");
    run_spawner("-p ap3000 -n 2 --set pvm.start=all", "meet", 0);
}

TEST(the_first_task_spawns_kills_and_hears_the_others)
{
    write_cluster(3, "");
    INSIST(shell("orrery-cc -o spawner " APART "spawner.c").status == 0);
    check_starts();
    run_spawner("-p p.xml -n 4 --ppn 2 --set cpu.model=none --set net.latency=x0 "
                "--set node.bandwidth=unlimited",
                "kill", 0);
    run_spawner("-p ap3000 -n 5", "halt", 0);
    CHECK_TEXT(run_spawner("-p ap3000 -n 3", "catch", 0).out, "one\ntwo");
    CHECK_TEXT(read_text("caught.txt"),
               "[t80002] BEGIN\n[t80002] one\n[t80002] two\n[t80002] END\n");
}

TEST(a_missing_call_or_the_wrong_stack_is_refused_by_name)
{
    write_text("a.c", "int pvm_reg_hoster(void);\nint main(void) { return pvm_reg_hoster(); }\n");
    CHECK_HAS(shell("orrery-cc a.c").err, "undefined reference to `pvm_reg_hoster'");
    CHECK_HAS(shell("orrery exec -p t3e -s mpi-host -n 2 " SUITE).err, "uses PVM");
}
