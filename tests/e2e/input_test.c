/* Input as people write it gives the clean result, and input over a limit is refused. */
#include "tests/harness/commands.h"

#define START "platform: t3e\napp: pingpong\n"

static void write_as(const char *path, const char *encoding, const char *text)
{
    gsize length = 0;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &length, NULL);
    INSIST(bytes != NULL && g_file_set_contents(path, bytes, (gssize)length, NULL));
}

TEST(a_scenario_as_typed_gives_the_clean_results_and_figure)
{
    write_text("o.csv", "bytes,latency (us)\n8,9.5\n1024,1012.5\n");
    ran_t ran = run_scenario(
        START
        "params: {bytes: [8, 1024], iterations: 2}\n"
        "variants: {today: {}, wide: {link.bandwidth: 1GB/s, net.latency: x2, nic.latency: 1us}}\n"
        "baseline: wide\nexpect: [{metric: latency, max: 1s, where: {bytes: 8}, for: some}]\n"
        "figures: [{name: f, x: bytes, y: latency, log: xy, overlay: {file: o.csv, citation: A}}]",
        "");
    CHECK_EQUAL(ran.status, 0);
    const char *results = read_text("out/results.csv");
    const char *figure = read_text("out/figures/f.gp");
    CHECK_HAS(figure, "1024 0.0010125");

    write_as("o.csv", "WINDOWS-1252",
             "Table 2;\r\n\r\nLatency (\u00b5s);Bytes\r\n9,5;8\r\n;\r\n1.012,5;1.024\r\n");
    write_as("s.yaml", "UTF-16",
             "```yaml\r\nVersion: 1.0\r\nPlatform: t3e\r\nAPP:\u00a0PingPong\r\n"
             "common: &common {Link: {Bandwidth: 8 Gbit/s}}\r\nx-unused: 1\r\n"
             "Params: {Bytes: [8, 1 kib], ITERATIONS: 2}\r\n"
             "Variants: {today: , wide: {Set: {<<: *common, Net.Latency: 2x}, nic_latency: 1 "
             "\u00b5s}}\r\n"
             "Baseline: Wide\r\nExpect: [{Metric: Latency, Max: 1 SEC, Where: {BYTES: 8}, For: "
             "Some}]\r\n"
             "Figures: [{Name: f, X: Bytes, Y: LATENCY, Log: XY, Overlay: {File: o.csv, Citation: "
             "A}}]\r\n```\r\n");
    CHECK_EQUAL(shell("orrery run s.yaml -o typed && orrery report typed").status, 0);
    CHECK_TEXT(read_text("typed/results.csv"), results);
    CHECK_TEXT(read_text("typed/figures/f.gp"), figure);
}

TEST(names_that_substitution_uses_keep_their_letter_case)
{
    run_scenario(START "cases: [{Bytes: 3, BYTES: 5, bytes: '${Bytes * BYTES}'}]", "");
    CHECK_HAS(read_text("out/results.csv"), "ranks,Bytes,BYTES,bytes,");
    CHECK_HAS(read_text("out/results.csv"), ",3,5,15,");
}

TEST(what_may_have_been_misread_is_named)
{
    static const char *const cases[][2] = {
        {"params: {bytes: [8, 16]}\nfigures: {y: latency, overlay: {file: o.csv, citation: A}}",
         "note: o.csv:1: skipped this row, since 'n/a' is not a number\n"},
        {"params: {bytes: [8, 16]}\nfigures: {y: latency, overlay: {file: u.csv, citation: A}}",
         "s.yaml:4: the table's times have no unit; give it a header"},
        {"params: {bytes: [8,16,128], iterations: [1,2]}", "6 runs in 1 experiment\n."}};
    write_text("o.csv", "n/a,1.5us\n16,2.5us\n");
    write_text("u.csv", "8,1.5\n16,2.5\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("s.yaml", arena_printf(START "%s", cases[i][0]));
        CHECK_HAS(shell("orrery check s.yaml 2>&1 && echo .").out, cases[i][1]);
    }
}

TEST(a_platform_in_any_encoding_takes_its_latency_as_written)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16", "ISO-8859-1"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        write_as("P.XML", encodings[i],
                 "\r\n<?xml version='1.0' standalone='no'?><!-- caf\u00e9 -- -->\r\n"
                 "<platform><zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' "
                 "speed='1Gf'/>"
                 "<route src='a' dst='b'><link_ctn id='l'/></route>"
                 "<link id='l' bandwidth='100 MB/s' latency='0.0002 \u00b5s'/></zone></platform>");
        exec_ok("-p P.XML -n 2 --set network.model=flow pingpong --bytes 0");
        CHECK_NEAR(value_of("latency"), 0.2e-9, 1e-6);
    }
    CHECK_HAS(shell("orrery check P.XML").out, "ok, 2 hosts");
}

/* Each zone holds two others, joined between their first hosts. */
static const char *nest_zones(const char *name, int depth)
{
    const char *first = arena_take(g_strnfill((gsize)MAX(0, depth - 1), '0'));
    const char *content =
        depth == 0
            ? arena_printf("<host id='h%s' speed='1Gf'/>", name)
            : arena_printf(
                  "%s%s<link id='l%s' bandwidth='1GBps' latency='1us'/><zoneRoute src='z%s0' "
                  "dst='z%s1' gw_src='h%s0%s' gw_dst='h%s1%s'><link_ctn id='l%s'/></zoneRoute>",
                  nest_zones(arena_printf("%s0", name), depth - 1),
                  nest_zones(arena_printf("%s1", name), depth - 1), name, name, name, name, first,
                  name, first, name);
    return arena_printf("<zone id='z%s' routing='Full'>%s</zone>", name, content);
}

TEST(every_pair_has_a_route_in_nested_zones_and_each_topology)
{
    write_text("p.xml", arena_printf("<platform>%s</platform>", nest_zones("", 3)));
    ran_t ran = run_scenario(
        "app: collective\nranks: 8\nparams: {op: alltoall, bytes: 64KiB, iterations: 1}\n"
        "cases: [{platform: p.xml}, {platform: t3e, topology.kind: [star, torus, fat-tree, "
        "dragonfly]}]",
        "");
    CHECK_HAS(ran.out, "5 of 5 runs succeeded");
    exec_ok("-p p.xml -n 8 pingpong --bytes 0 --peer 7");
    CHECK_NEAR(value_of("latency"), 3e-6, 1e-6);
}

UNLESS_SANITIZED(a_search_for_a_route_that_would_never_end_names_both_hosts)
{
    write_text("p.xml",
               "<platform><zone id='z' routing='Dijkstra'><host id='a' speed='1Gf'/>"
               "<host id='b' speed='1Gf'/><link id='l' bandwidth='1GBps'/><route src='a' dst='b' "
               "symmetrical='NO'><link_ctn id='l'/></route></zone></platform>");
    CHECK_HAS(shell("orrery check p.xml").err, "no route from 'b' to 'a'");
}

TEST(a_figure_without_data_leaves_no_empty_file)
{
    ran_t ran = run_scenario(
        START "params: {bytes: [0, 8]}\nfigures: {name: f, x: bytes, y: compute, log: xy}", "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(read_text("out/figures/f.svg"), "</svg>");
    ran = run_scenario("{platform: t3e, program: " BUILD_FOLDER
                       "/tests/programs/behaviour, ranks: [1, 2],"
                       "metrics: {m: {regex: 'never (1)'}}, figures: {x: ranks, y: m}}",
                       "");
    CHECK_EQUAL(ran.status, 1);
    CHECK_TEXT(shell("find out -name '*.svg' -empty").out, "");
}

/* With each '#' as the number of the copy, and each '@' as that of the next. */
static const char *repeat(const char *text, int count)
{
    GString *copies = g_string_new("");
    for (int i = 0; i < count; i++) {
        for (const char *at = text; *at != '\0'; at++) {
            if (*at == '#' || *at == '@') {
                g_string_append_printf(copies, "%d", i + (*at == '@'));
            } else {
                g_string_append_c(copies, *at);
            }
        }
    }
    return arena_take(g_string_free(copies, FALSE));
}

static void check_refused(const char *file, const char *text, const char *message)
{
    write_text(file, text);
    ran_t ran = shell("orrery check %s", file);
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, file);
    CHECK_HAS(ran.err, message);
}

TEST(a_scenario_over_a_limit_is_refused)
{
    static const struct {
        const char *form, *part;
        int count;
        const char *message;
    } cases[] = {{"{a0: x, %s bytes: '${a40}'}", "a@: '${a#}${a#}', ", 40, "over 1 MiB"},
                 {"{a0: 1, %s bytes: '${a40}'}", "a@: '${a# + a#}', ", 40, "1 TiB is out of range"},
                 {"{a0: 1, %s bytes: '${a200}'}", "a@: '${a#}', ", 200, "over 100 names"},
                 {"{%s}", "a#: 1, ", 1001, "over 1000 names"},
                 {"{%s}", "a#: 1, ", 10001, "at most 10000 keys"},
                 {"{bytes: '${%s}'}", "(", 65, "more than 64 deep"},
                 {"{}\nexperiments: [%s]", "{}, ", 10001, "over 10000 experiments"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(arena_printf(START "params: %s", cases[i].form));
        g_string_replace(text, "%s", repeat(cases[i].part, cases[i].count), 1);
        check_refused("s.yaml", text->str, cases[i].message);
    }
    CHECK_HAS(shell("truncate -s 65M s.yaml && orrery check s.yaml").err,
              "over the limit of 64 MiB");
}

UNLESS_SANITIZED(ranges_cannot_multiply_without_limit)
{
    check_refused(
        "s.yaml",
        arena_printf(START "cases: [%s]", repeat("{bytes: {from: 1, to: 99999, step: 1}}, ", 1000)),
        "over 1000000 values");
}

TEST(a_platform_over_a_limit_is_refused)
{
    const char *cluster = "<platform><cluster id='c' speed='1Gf' bw='1GBps' lat='1us'";
    const char *long_text = repeat("x", 100000);
    check_refused("p.xml", arena_printf("%s radical='0-2000000'/></platform>", cluster),
                  "limit of 1048576 hosts");
    check_refused("p.xml",
                  arena_printf("%s radical='0' prefix='%s'/></platform>", cluster, long_text),
                  "255 bytes");
    check_refused("p.xml",
                  arena_printf("<!DOCTYPE platform [<!ENTITY a '%s'>]>%s radical='%s'/></platform>",
                               long_text, cluster, repeat("&a;", 1000)),
                  "over 64 MiB");
    check_refused("p.xml", repeat("<zone>", 300), "256 is the limit");
}

TEST(a_run_that_no_host_could_hold_is_refused)
{
    check_refused("s.yaml", START "ranks: 1048577", "1048576");
    check_refused("s.yaml", START "ranks: 100000\nset: {process.stack: 1GiB}", "over 64 TiB");
    check_refused(
        "s.yaml",
        "platform: t3e\napp: collective\nranks: 4096\nparams: {op: alltoall, bytes: 1MiB}",
        "s.yaml:3: collective on 4096 ranks needs at least 32768.0 GiB");
    CHECK_EQUAL(shell("orrery check s.yaml --memory 33TiB").status, 0);
    CHECK_EQUAL(shell("orrery run s.yaml").status, 2);
    CHECK_HAS(shell("orrery exec -p t3e -n 4096 collective --op allgather --bytes 1MiB").err,
              "give --memory");
}
