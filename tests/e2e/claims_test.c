/* Published values, claims about some runs, and claims that rest on assumptions. */
#include "tests/harness/commands.h"

/* A program that prints the numbers it is given makes every error known beforehand. */
#define ECHO                                                                                       \
    "platform: t3e\nranks: 1\nprogram: ./echo\nargs: '${x} ${y}'\n"                                \
    "metrics: {share: {regex: '(.+)', unit: '%'}}\n"

#define PINGPONG "platform: [t3e, qsnet]\napp: pingpong\nparams: {bytes: 8, iterations: 1}\n"

static void build_echo(void)
{
    write_text("echo.c", "#include <stdio.h>\nint main(int n, char **w) { puts(w[n - 1]); }\n");
    INSIST(shell("orrery-cc -o echo echo.c").status == 0);
}

TEST(published_values_fail_only_beyond_a_tolerance)
{
    build_echo();
    write_text("t.csv",
               "# credit\nx,other (us),share (%)\n1,1,10\n2,1,50\n3,1,50\n4,1,50\n5,1,1\n");
    const char *scenario =
        ECHO "cases: [{x: 1, y: 90}, {x: 2, y: 51}, {x: 3, y: 48}, {x: 4, y: 20}]\nexpect:\n"
             "- {metric: share, where: {x: 4}, published: 80%, source: Here, basis: predicted}\n"
             "- {metric: share, published: {file: t.csv, calibrated: [1]}, source: There";
    ran_t ran = run_scenario(arena_printf("%s, within: 2 points}", scenario), "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "80 %      20 %  -60.0 points  predicted  Here");
    CHECK_HAS(ran.out,
              "median error 2.0 points over 3 predicted rows (1 calibrated on, 1 not run); "
              "worst -30.0 points at x = 4");
    CHECK_TEXT(shell("rm t.csv && orrery report out").out, ran.out);
    CHECK_HAS(read_text("out/report.html"), "+80.0 points</td><td class=\"text\">calibrated");

    write_text("t.csv", "x,share\n1,10\n2,50\n3,50\n4,50\n");
    ran = run_scenario(arena_printf("%s, within: 3.9%%}", scenario), "");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.out, "median error 4.0% over 3");
}

TEST(shipped_tables_are_found_from_any_folder)
{
    ran_t ran =
        run_scenario("platform: qsnet2\napp: pingpong\nparams: {bytes: [8, 1KiB]}\nexpect:\n"
                     "- {metric: latency, source: Sandia, published: {file: "
                     "sandia-overhead-send.csv, column: base_t, calibrated: []}}",
                     "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "over 2 predicted rows (0 calibrated on, 21 not run)");
    CHECK_HAS(read_text("out/report.html"), ">7.216 \xc2\xb5s<");
    CHECK_HAS(read_text("out/manifest.json"), "orrery:published/sandia-overhead-send.csv");
}

TEST(a_claim_for_some_runs_says_where_it_holds)
{
    build_echo();
    ran_t ran = run_scenario(
        ECHO "params: {x: [5, 1, 2, 3, 4]}\n"
             "variants: {a: {y: '${1 + (x - 3) * (x - 3)}'}, b: {y: 3}, c: {y: '${x + "
             "1}'}}\n"
             "expect:\n- {metric: share, for: some, order: {variant: [a, b]}}\n"
             "- {metric: share, for: some, order: {variant: [a, b, c]}}\n"
             "- {metric: share, for: some, ratio: {of: {variant: a}, to: {variant: b}}, min: 1}\n"
             "- {metric: share, for: some, order: {variant: [b, c, a, b]}}\n",
        "");
    CHECK_HAS(ran.out, "holds at x 2 to 4\n");
    CHECK_HAS(ran.out, "holds at x 3 to 4\n");
    CHECK_HAS(ran.out, "holds at x 1, 5;");
    CHECK_HAS(ran.out, "holds in none of 5 cases");
    CHECK_EQUAL(ran.status, 1);
}

TEST(assumptions_are_tried_apart_from_the_study)
{
    const char *scenario = PINGPONG
        "set: {link.latency: 100ns}\nexpect:\n"
        "- {metric: latency, where: {platform: t3e}, max: 20us, assumes: {link.latency: [x1000, "
        "x0.5, x1, x2]}}\n"
        "- {metric: latency, where: {platform: t3e}, min: 1us, assumes: {link.latency: 200ns}}\n"
        "- {metric: latency, max: 20us}\n";
    ran_t ran = run_scenario(scenario, "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "link.latency = 100 ns [set]: holds for 50 ns (x0.5) to 200 ns (x2)\n");
    CHECK_HAS(ran.out, "fails at 100 us (x1000): ");
    CHECK_HAS(ran.out, "2 of 2 runs succeeded, and 3 of 3 more");
    CHECK_LACKS(ran.out, "note:");
    CHECK(value_where(",1,link.latency,x1000,", "latency") > 100e-6);
    CHECK_LACKS(read_text("out/report.html"), "<td>50 ns, ");
    CHECK_HAS(shell("orrery check s.yaml").out, "2 runs in 1 experiment, and 3 more");
    CHECK_TEXT(shell("orrery report out").out, ran.out);
    CHECK_HAS(shell("cp -r out b && orrery report out b -o both >log && orrery report both").out,
              "holds for 50 ns (x0.5) to 200 ns (x2)\n");
}

TEST(an_assumption_is_idle_only_if_no_run_of_the_claim_uses_it)
{
    ran_t ran = run_scenario("platform: t3e\nstack: [mpi-host, smpi]\napp: pingpong\nexpect:\n"
                             "- {claim: A, max: 1s, assumes: {smpi.factors: stock}}\n"
                             "- {claim: B, max: 1s, where: {stack: mpi-host}, assumes: "
                             "{smpi.factors: stock}}\n",
                             "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_LACKS(ran.out, "claim 'A'");
    CHECK_HAS(ran.out, "claim 'B': smpi.factors had no effect");
}

TEST(mistakes_are_found_before_any_run)
{
    static const char *const cases[][2] = {
        {"published: 9us", "add 'source'"},
        {"published: 9us, source: S", "basis: calibrated"},
        {"published: 9us, source: S, basis: predicted, assumes: {seed: 2}", "add 'within'"},
        {"value: 9us, within: 3 points", "not a percentage"},
        {"max: 9us, for: most", "all or some"},
        {"max: 9us, assumes: {link.latncy: x2}", "link.latency"},
        {"max: 9us, assumes: {link.latency: [2MB/s]}", "wrong unit"},
        {"max: 9us, assumes: {link.latency: []}", "empty list"},
        {"source: S, published: {file: t.csv, x: platform}", "add 'calibrated'"},
        {"source: S, published: {file: t.csv, calibrated: 7}", "no row at '7'"},
        {"source: S, published: {file: t.csv, calibrated: []}", "with 'x'"},
        {"source: S, published: {file: t.csv, calibrated: 2, x: ranks}", "at a predicted row"},
        {"source: S, published: {file: t.csv, calibrated: [], x: ranks}", "latency is a time"},
        {"source: S, published: {file: sandia-overhead-sent.csv}", "sandia-overhead-send.csv"}};
    write_text("t.csv", "n,rate (MB/s)\n2,1\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("s.yaml", arena_printf(PINGPONG "expect: {metric: latency, %s}", cases[i][0]));
        ran_t ran = shell("orrery check s.yaml");
        CHECK_EQUAL(ran.status, 2);
        CHECK_HAS(ran.err, "s.yaml:4:");
        CHECK_HAS(ran.err, cases[i][1]);
    }
}
