/* Figures, claims, HTML, and stored results. */
#include "tests/harness/commands.h"

#define SWEEP                                                                                      \
    "platform: [t3e, qsnet]\nstack: mpi-host\napp: pingpong\n"                                     \
    "params: {bytes: [0, 8, 1KiB, 1MiB], iterations: 1}\n"

TEST(figures_are_picked_and_carry_units)
{
    CHECK_EQUAL(run_scenario(SWEEP, "--format pdf,png").status, 0);
    const char *svg = read_text("out/figures/s-latency.svg");
    CHECK_HAS(svg, "latency (\xc2\xb5s)");
    CHECK_HAS(svg, ">1 MiB<");
    CHECK_HAS(svg, ">0 B<");
    CHECK_HAS(read_text("out/figures/s-bandwidth.svg"), "(MB/s)");
    CHECK(g_str_has_prefix(read_text("out/figures/s-latency.pdf"), "%PDF"));
    CHECK(g_str_has_prefix(read_text("out/figures/s-latency.png"), "\x89PNG"));
    const char *html = read_text("out/report.html");
    CHECK_HAS(html, "src=\"data:image/svg+xml;base64,");
    CHECK_HAS(html, "Ames Laboratory");
    CHECK(!g_regex_match_simple("(src|href)=\"(?!data:|#)", html, 0, 0));
}

#define HALO "platform: t3e\napp: halo\nranks: [2, 4]\nparams: {flops: 1e6}\n"

TEST(a_list_of_metrics_is_stacked)
{
    CHECK_EQUAL(run_scenario(HALO "figures: {name: a, y: [compute, step, bytes]}", "").status, 0);
    double top = value_of("compute") + value_of("step");
    CHECK_HAS(read_text("out/figures/a.gp"),
              arena_printf("$panel0_1 << END\n0 %.6f", floor(top * 1e6) / 1e6));
    CHECK_HAS(read_text("out/report.html"), "in another unit is not drawn");
    CHECK_HAS(run_scenario(HALO "figures: {y: [compute, stop]}", "").err,
              "s.yaml:5: these runs have no metric 'stop'");
    CHECK_HAS(run_scenario(HALO "figures: {y: [compute], log: y}", "").err, "which have no 'log'");
}

TEST(ratios_and_overlays_are_drawn_from_the_data)
{
    write_text("paper.csv", "bytes,latency (us)\n8,7\n");
    run_scenario(SWEEP "figures:\n  - {name: a, x: bytes, y: latency, ratio: t3e}\n"
                       "  - {name: b, x: bytes, y: latency, panels: platform, overlay: {file: "
                       "paper.csv, citation: Table 2}}",
                 "");
    double ratio = value_where("qsnet,mpi-host,pingpong,2,8,", "latency") /
                   value_where("t3e,mpi-host,pingpong,2,8,", "latency");
    CHECK_HAS(read_text("out/figures/a.gp"), arena_printf("\n8 %.6f", floor(ratio * 1e6) / 1e6));
    CHECK_EQUAL(shell("rm -r paper.csv out/figures && orrery report out").status, 0);
    CHECK_HAS(read_text("out/figures/b.gp"), "\n8 7e-06\n");
    CHECK_HAS(read_text("out/report.html"), "Table 2");
}

TEST(the_baseline_strikes_through_no_label_of_a_bar)
{
    run_scenario(
        "{platform: t3e, app: pingpong, params: {bytes: 0}, set: {net.latency: [x1, x0.98, "
        "x0.5]}, figures: {name: f, kind: bars, x: net.latency, y: latency, ratio: {net.latency: "
        "x1}}}",
        "");
    ran_t ran =
        shell("sed -n 's/^set label \"\\([0-9.]*\\)\" at .*,\\([0-9.]*\\) center.*/\\1 \\2/p' "
              "out/figures/f.gp | sort -u");
    CHECK_HAS(ran.out, "\n0.98 1\n");
    CHECK_HAS(ran.out, " 0.5");
}

#define FACTORIAL                                                                                  \
    "app: pingpong\nparams: {iterations: 1}\ncases:\n  - {platform: t3e}\n"                        \
    "  - {platform: qsnet, net.latency: [x1, x2], bytes: [8, 4KiB]}\n"
#define SPLIT "split: {net.latency: {off: x2, on: x1, label: quick}, bytes: {off: 8, on: 4KiB}}"

TEST(a_gain_is_split_into_parts_that_sum_to_it)
{
    ran_t ran = run_scenario(
        FACTORIAL "figures: {y: latency, gain: {platform: t3e}, remainder: rest, " SPLIT "}", "");
    CHECK_EQUAL(ran.status, 0);
    double reference = value_where(",t3e,", "latency");
    double off = value_where(",x2,8,", "latency");
    double quick = value_where(",x1,8,", "latency");
    double large = value_where(",x2,4096,", "latency");
    double both = value_where(",x1,4096,", "latency");
    double parts[] = {(off - quick + large - both) / 2, (off - large + quick - both) / 2,
                      reference - off, reference - both};
    GString *cells = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_string_append_printf(cells, "<td class=\"number\">%+.2f%%</td>",
                               100 * parts[i] / reference);
    }
    CHECK(parts[0] > 0 && parts[1] < 0);
    CHECK_HAS(read_text("out/report.html"), arena_take(g_string_free(cells, FALSE)));
    CHECK_HAS(read_text("out/figures/s-latency.svg"), ">rest<");

    write_text("s.yaml",
               FACTORIAL "  - {platform: qsnet2, net.latency: x1, bytes: 8}\nfigures: {" SPLIT "}");
    CHECK_HAS(shell("orrery check s.yaml").err,
              "s.yaml:7: at qsnet2, pingpong no run has net.latency = x2");
}

TEST(a_gain_split_in_turn_needs_only_the_steps)
{
    ran_t ran =
        run_scenario("platform: qsnet\napp: pingpong\ncases:\n"
                     "  - {net.latency: x2, bytes: 8}\n  - {net.latency: x1, bytes: [8, 4KiB]}\n"
                     "figures: {y: latency, shares: in-turn, " SPLIT "}",
                     "");
    CHECK_EQUAL(ran.status, 0);
    double off = value_where(",x2,8,", "latency");
    double quick = value_where(",x1,8,", "latency");
    double both = value_where(",x1,4096,", "latency");
    CHECK_HAS(read_text("out/report.html"),
              arena_printf("%+.2f%%</td><td class=\"number\">%+.2f%%</td>",
                           100 * (off - quick) / off, 100 * (quick - both) / off));
}

TEST(a_higher_rate_is_a_gain_and_a_series_keeps_its_colour)
{
    run_scenario("platform: [t3e, qsnet]\napp: pingpong\nfigures:\n"
                 "- {name: a, x: ranks, y: bandwidth, series: platform, gain: t3e}\n"
                 "- {name: b, x: ranks, y: latency, series: platform, where: {platform: qsnet}}",
                 "");
    double gain = 100 * (value_where("qsnet", "bandwidth") / value_where("t3e", "bandwidth") - 1);
    CHECK(gain > 0);
    CHECK_HAS(read_text("out/figures/a.gp"), arena_printf(" %.3f", trunc(gain * 1e3) / 1e3));
    CHECK_HAS(read_text("out/figures/b.gp"), "#D55E00");
    CHECK_LACKS(read_text("out/figures/b.gp"), "#0072B2");
}

TEST(gains_are_drawn_and_crossings_of_the_baseline_are_listed)
{
    run_scenario("platform: qsnet\napp: pingpong\nparams: {bytes: [0, 8, 1MiB], iterations: 1}\n"
                 "variants: {a: {}, b: {net.latency: x0.5, net.bandwidth: x0.5}}\nfigures:\n"
                 "- {name: g, x: bytes, y: latency, gain: a, crossovers: true}\n"
                 "- {x: bytes, y: latency, panels: variant, ratio: {variant: b}, crossovers: true}",
                 "");
    const char *html = read_text("out/report.html");
    CHECK_HAS(read_text("out/figures/g.svg"), "latency gained over a (%)");
    double gain =
        100 * (1 - value_where(",b,1048576,", "latency") / value_where(",a,1048576,", "latency"));
    CHECK_HAS(read_text("out/figures/g.gp"),
              arena_printf("\n1048576 %.3f", trunc(gain * 1e3) / 1e3));
    CHECK_HAS(html, "latency of b rises above a (between 8 B and 1 MiB)");
    CHECK_HAS(html, "falls below b (between 8 B and 1 MiB)");
    CHECK_HAS(html, "No crossovers for b.");
    CHECK_LACKS(shell("cp -r out copy && orrery report out copy -o both").out, "left out");
    CHECK_HAS(read_text("both/figures/g.svg"), "gained over a");
}

TEST(claims_decide_the_exit_status)
{
    static const struct {
        const char *claim, *verdict;
    } cases[] = {{"order: {platform: [qsnet, t3e]}", "holds"},
                 {"order: {platform: [t3e, qsnet]}", "FAILS"},
                 {"where: {bytes: 8, platform: t3e}, value: 9us, within: 5%", "holds"},
                 {"where: {bytes: 8, platform: t3e}, value: 8us, within: 500ns", "FAILS"},
                 {"ratio: {of: {platform: t3e}, to: {platform: qsnet}}, min: 1.1, max: 2", "holds"},
                 {"ratio: {of: {platform: t3e}, to: {platform: qsnet}}, min: 1.5", "FAILS"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ran_t ran =
            run_scenario(arena_printf(SWEEP "expect: [{metric: latency, %s}]", cases[i].claim), "");
        CHECK_HAS(ran.out, cases[i].verdict);
        CHECK_EQUAL(ran.status, strcmp(cases[i].verdict, "FAILS") == 0);
    }
}

TEST(users_text_stays_text)
{
    ran_t ran = run_scenario("title: <script>alert(1)</script>\nplatform: t3e\napp: pingpong\n"
                             "variants: {'=1+1,\"x\"': {}, '100%s `touch made` @a': {}}\n"
                             "figures: [{name: ../../up, title: \"a_b^c {d} & `touch made` \\\" "
                             "\\\\ \\n@e\", xlabel: '\"1\" <b>]]>'}]",
                             "");
    const char *svg = read_text("out/figures/up.svg");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(svg, "a_b^c {d} &amp; `touch made` \" \\  @e");
    CHECK_HAS(svg, "\"1\" &lt;b>]] >");
    CHECK_HAS(svg, "100%s `touch made` @a");
    CHECK_TEXT(shell("find . -name made").out, "");
    CHECK_LACKS(read_text("out/report.html"), "<script>");
    CHECK_HAS(read_text("out/results.csv"), ",\"'=1+1,\"\"x\"\"\",");
}

TEST(folders_are_merged_and_compared)
{
    write_text("s.yaml", "{platform: qsnet, app: pingpong, params: {bytes: 0}}");
    ran_t ran = shell("orrery run s.yaml -o a && orrery run s.yaml -o b --set net.latency=x2 --set "
                      "net.bandwidth=x0.5 && orrery report a b -o out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "vs a");
    CHECK_HAS(ran.out, "+100.0%");
    CHECK_NEAR(value_where(",2,b,", "latency"), 2 * value_where(",2,a,", "latency"), 1e-9);
    CHECK_HAS(shell("orrery report a b -o a").err, "holds the results of other runs");
}

TEST(a_merged_claim_is_only_about_the_folders_that_made_it)
{
    write_text("a/s.yaml",
               "{platform: qsnet, app: pingpong, expect: [{claim: Quick, max: 0.3ms}]}");
    write_text("b/s.yaml",
               "{platform: ap3000, app: pingpong, expect: [{claim: Slow, min: 0.3ms}]}");
    ran_t ran =
        shell("(orrery run a/s.yaml -o quick && orrery run b/s.yaml -o slow && orrery run "
              "a/s.yaml -o late --set net.latency=x10) >log; orrery report quick slow -o out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "Quick");
    CHECK_HAS(ran.out, "Slow");
    CHECK_TEXT(shell("orrery report out").out, ran.out);
    ran = shell("orrery report out late -o more");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.out, " at late; expected at most");
    CHECK_HAS(ran.out, "holds     Slow");
}

/* samples/format-1 was written by release 0.1.0, and is never to be changed. */
TEST(what_was_stored_in_format_1_still_opens)
{
    ran_t ran = shell("cp -r $SOURCE/tests/samples/format-1 old && orrery report old/results -o "
                      "out && cmp old/results/results.csv out/results.csv");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(read_text("out/figures/kept.svg"), "An overlay");
    CHECK_EQUAL(shell("orrery run old/scenario.yaml -o fresh && orrery run "
                      "old/results/manifest.json -o again")
                    .status,
                0);
}

TEST(only_runs_that_are_otherwise_alike_are_compared)
{
    ran_t ran = run_scenario(
        "app: collective\ncases: [{platform: t3e, ranks: [4, 16]}, {platform: qsnet, ranks: 4}]\n"
        "expect: [{ratio: {of: {platform: t3e}, to: {platform: qsnet}}, min: 1}]",
        "");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.out, "run 2 has no counterpart");
}

TEST(set_excuses_a_claim_only_for_the_runs_that_it_removes)
{
    const char *both =
        SWEEP "expect: [{metric: latency, where: {platform: [t3e, qsnet]}, max: 1us}]";
    CHECK_HAS(run_scenario(both, "--set platform=t3e").out, "FAILS");
    const char *one = SWEEP "expect: [{metric: latency, where: {platform: qsnet}, max: 1us}]";
    CHECK_EQUAL(run_scenario(one, "--set platform=t3e").status, 0);
    const char *typo = SWEEP "expect: [{metric: latency, where: {platform: qsnte}, max: 1us}]";
    CHECK_EQUAL(run_scenario(typo, "--set seed=2").status, 2);
}

TEST(bounds_and_overlays_must_be_in_the_metrics_units)
{
    CHECK_HAS(run_scenario(SWEEP "expect: [{metric: latency, max: 10}]", "").err, "bounds a unit");
    write_text("paper.csv", "bytes,bandwidth (MB/s)\n8,7\n");
    CHECK_HAS(
        run_scenario(
            SWEEP "figures: [{x: bytes, y: latency, overlay: {file: paper.csv, citation: T}}]", "")
            .err,
        "but the overlay gives");
}
