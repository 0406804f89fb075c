/* Bad input exits 2 before anything runs, and says where and what to do. */
#include "tests/harness/commands.h"

#define START "platform: t3e\napp: pingpong\n"

static void check_refusal(ran_t ran, const char *place, const char *remedy)
{
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, place);
    CHECK_HAS(ran.err, remedy);
    CHECK(!g_file_test("out", G_FILE_TEST_EXISTS));
}

TEST(scenarios)
{
    static const char *const cases[][3] = {
        {START "rank: 2", "s.yaml:3:", "did you mean 'ranks'"},
        {"platform: qsnte\napp: pingpong", "s.yaml:1:", "did you mean 'qsnet'"},
        {"platform: t3e\napp: pinpong", "s.yaml:2:", "did you mean 'pingpong'"},
        {START "stack:\n  - mpi-host\n  - mpi-hots", "s.yaml:5:", "did you mean 'mpi-host'"},
        {START "params:\n  byte: 8", "s.yaml:4:", "did you mean 'bytes'"},
        {START "params: {bytes: 8us}", "s.yaml:3:", "wrong unit"},
        {START "set:\n  link.latancy: 1us", "s.yaml:4:", "did you mean 'link.latency'"},
        {START "link.latency: 1us", "s.yaml:3:", "under 'set:'"},
        {START "ranks: 9\nset: {topology.shape: 2x2x2}", "s.yaml:4:", "need 9 nodes"},
        {START "set: {topology.taper: 2}", "s.yaml:3:", "only a fat tree"},
        {START "set: {topology.kind: fat-tree, topology.taper: 3}",
         "s.yaml:3:", "choose from: 1, 1.333, 2, 4"},
        {START "ranks: 2\nRanks: 4", "s.yaml:4:", "duplicate key 'Ranks'"},
        {START "set:\n  link.latency: [1,5us, 2us]",
         "s.yaml:4:", "'1,5us' may be one value or two"},
        {START "parms: &p {bytes: 8}\ncases: [*p]", "s.yaml:3:", "did you mean 'params'"},
        {START "ranks: 1", "s.yaml:3:", "at least 2 ranks"},
        {START "ranks: ${ranks}", "s.yaml:3:", "depends on itself"},
        {START "cases: [{rnaks: 4}]", "s.yaml:3:", "did you mean 'ranks'"},
        {START "variants: {a: {}}\nbaseline: b", "s.yaml:4:", "no variant 'b'"},
        {START "figures:\n  - {y: latancy}", "s.yaml:4:", "did you mean 'latency'"},
        {START "figures:\n  - {x: bytes}", "s.yaml:4:", "not an axis"},
        {START "expect:\n  - {metric: latency, max: 5MB/s}", "s.yaml:4:", "latency is a time"},
        {START "expect:\n  - {max: 1s, where: {platform: t3d}}", "s.yaml:4:", "did you mean 't3e'"},
        {START "expect:\n  - {max: 1s, source: A paper}", "s.yaml:4:", "basis: calibrated"},
        {START
         "params: {bytes: {from: 1, to: 999, step: 1}, iterations: {from: 1, to: 999, step: 1}}",
         "s.yaml:1:", "over 100000 runs"},
        {"version: 2\n" START, "s.yaml:1:", "upgrade Orrery"},
        {"platform: ./pp.xml\napp: pingpong", "s.yaml:1:", "p.xml'?"},
        {"platform: p.xml\napp: halo\nranks: 5", "s.yaml:3:", "or ppn 2"},
        {"platform: t3e\nranks: 2\nprogram: /bin/sh", "s.yaml:3:", "is a shell"},
        {"# nothing", "s.yaml:1:", "the file is empty"}};
    write_cluster(4, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_refusal(run_scenario(cases[i][0], ""), cases[i][1], cases[i][2]);
        check_refusal(shell("orrery check s.yaml"), cases[i][1], cases[i][2]);
    }
}

TEST(command_lines)
{
    static const char *const cases[][2] = {
        {"rnu s.yaml", "did you mean 'run'"},
        {"run missing.yaml", "no such file"},
        {"run tour --sett a=1", "did you mean '--set'"},
        {"run tour --set link.latency", "KEY=VALUE"},
        {"run tour -j 0", "number of jobs"},
        {"list platfroms", "did you mean 'platforms'"},
        {"exec -p t3e pingpong --byte 8", "did you mean 'bytes'"},
        {"exec -p t3e -n 0 pingpong", "out of range"},
        {"exec -p t3e -s smpi -n 2 $PROGRAMS/failing", "compile it with smpicc"},
        {"report .", "that 'orrery run' wrote"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_refusal(shell("orrery %s", cases[i][0]), "orrery: ", cases[i][1]);
    }
}

TEST(platforms_that_only_simgrid_can_judge)
{
    static const char *const cases[][3] = {
        {"", "p.xml:1:", "no route from 'a' to 'b'"},
        {"<route src='a' dst='b'><link_ctn id='l_UP'/></route>", "p.xml:", "l_UP"},
        {"<route src='a' dst='c'><link_ctn id='l'/></route>", "p.xml:3:", "'c'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("p.xml",
                   arena_printf("<platform version='4.1'><zone id='z' routing='Full'>\n<host "
                                "id='a' speed='1Gf'/><host id='b' speed='1Gf'/>"
                                "<link id='l' bandwidth='1GBps'/>\n%s</zone></platform>",
                                cases[i][0]));
        check_refusal(run_scenario("{platform: p.xml, app: pingpong}", ""), cases[i][1],
                      cases[i][2]);
    }
}
