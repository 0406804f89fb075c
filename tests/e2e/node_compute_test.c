/* Computation on a shared node, in real runs, and the ways to describe such a node. */
#include "tests/harness/commands.h"

#include <math.h>

#define NODE "-p p.xml --set cpu.memory_bandwidth=1GB/s --set memory.bandwidth=2GB/s "

/* Each rank declares the given flops and bytes, over data of a third size if there is one. Its own
 * code takes next to no time. */
static void build_stream(void)
{
    write_text("stream.c", "#include <mpi.h>\n#include <orrery.h>\n#include <stdlib.h>\n"
                           "int main(int c, char **v) { MPI_Init(&c, &v);\n"
                           "if (c > 3) orrery_footprint((size_t)atof(v[3]));\n"
                           "orrery_compute(atof(v[1]), atof(v[2])); return MPI_Finalize(); }\n");
    INSIST(shell("orrery-cc -O2 -o stream stream.c").status == 0);
    write_cluster(4, "core='2'");
}

static double time_of(const char *arguments)
{
    exec_ok("%s", arguments);
    return value_of("time");
}

/* Two ranks that each draw half of the bandwidth alone take (1 + sqrt 5) / 4 + 1 / 2 as long. */
TEST(ranks_that_share_a_node_wait_for_its_memory_and_its_cores)
{
    double shared = (3 + sqrt(5)) / 4;
    build_stream();
    CHECK_NEAR(time_of(NODE "-n 4 -- ./stream 0 1e9"), 1, 1e-3);
    CHECK_NEAR(time_of(NODE "-n 4 --ppn 2 -- ./stream 0 1e9"), shared, 1e-3);
    CHECK_NEAR(value_of("compute"), shared, 1e-3);
    CHECK_NEAR(time_of(NODE "-n 2 --ppn 2 --set engine.scheduler=simgrid -- ./stream 0 1e9"),
               shared, 1e-3);
    CHECK_NEAR(time_of(NODE "-n 6 --ppn 6 -- ./stream 1e9 0"), 3, 1e-3);
    CHECK_HAS(read_text("out/report.html"), "6 ranks take turns");
    CHECK_NEAR(time_of(NODE "-n 6 --ppn 6 --set node.cores=x1.5 -- ./stream 1e9 0"), 2, 1e-3);
}

TEST(both_schedulers_give_the_same_bytes_on_crowded_nodes)
{
    const char *job = "-p dragonfly -n 32 --ppn 16 --set node.cores=12 --set cache.l2=0 --set "
                      "node.shared_cache=1MB";
    exec_ok("%s -- ft --class W --mode skeleton", job);
    const char *fast = shell("grep -o '[^,]*,[^,]*,[^,]*$' out/results.csv").out;
    exec_ok("%s --set engine.scheduler=simgrid -- ft --class W --mode skeleton", job);
    CHECK_HAS(fast, "compute,");
    CHECK_TEXT(shell("grep -o '[^,]*,[^,]*,[^,]*$' out/results.csv").out, fast);
}

TEST(the_cores_of_hosts_that_differ_are_their_own)
{
    build_stream();
    write_text("p.xml", "<platform version='4.1'><zone id='z' routing='Full'>"
                        "<host id='a' speed='1Gf' core='4'/><host id='b' speed='1Gf'/>"
                        "<link id='l' bandwidth='1GBps' latency='1us'/>"
                        "<route src='a' dst='b'><link_ctn id='l'/></route></zone></platform>");
    CHECK_NEAR(time_of("-p p.xml -n 8 --ppn 4 -- ./stream 1e9 0"), 4, 1e-3);
    CHECK_NEAR(value_of("compute"), (1 + 4) / 2.0, 1e-3);
}

TEST(a_faster_cpu_has_a_faster_clock_and_a_faster_memory_serves_the_whole_node)
{
    build_stream();
    double full = time_of("-p dragonfly -n 128 --ppn 128 -- ./stream 0 1e9");
    CHECK(128e9 / full < 285e9 && 128e9 / full > 275e9);
    CHECK_NEAR(
        time_of("-p dragonfly -n 128 --ppn 128 --set cpu.memory_bandwidth=x2 -- ./stream 0 1e9"),
        full / 2, 1e-3);
    double cached = time_of("-p fritz -n 1 -- ./stream 0 1e10 2e7");
    CHECK_NEAR(time_of("-p fritz -n 1 --set cpu.speed=12Gflop/s -- ./stream 0 1e10 2e7"),
               cached / 2, 1e-3);
    CHECK_NEAR(
        time_of("-p fritz -n 1 --set cpu.speed=x2 --set core.clock=2.4GHz -- ./stream 0 1e10 2e7"),
        cached, 1e-3);
}

TEST(a_problem_that_comes_to_fit_the_caches_speeds_up_more_than_linearly)
{
    double few = time_of("-p fritz -n 2 -- mg --class A --mode skeleton");
    double many = time_of("-p fritz -n 16 -- mg --class A --mode skeleton");
    CHECK(few / many > 8);
    few = time_of(
        "-p fritz -n 2 --set node.shared_cache=0 --set cache.l2=0 -- mg --class A --mode skeleton");
    many = time_of("-p fritz -n 16 --set node.shared_cache=0 --set cache.l2=0 -- mg --class A "
                   "--mode skeleton");
    CHECK(few / many < 8);
}

/* Half of the data fit the rank's share of the cache, which delivers 2 GB/s. */
TEST(explain_splits_compute_and_varies_only_the_telling_parameters)
{
    build_stream();
    ran_t ran = shell("orrery explain " NODE "-o out -n 2 --ppn 2 --set core.clock=1GHz --set "
                      "cache.l3_bandwidth=2 --set node.shared_cache=1MB -- ./stream 1e9 4e9 1e6");
    CHECK_HAS(ran.out, "What computation waited for");
    CHECK_NEAR(explained("compute,1,core"), 1, 1e-3);
    CHECK_NEAR(explained("compute,1,cache"), 0.5, 1e-3);
    CHECK_NEAR(explained("compute,1,memory"), 1.5, 1e-3);
    CHECK_NEAR(explained("compute,1,others' traffic"), sqrt(2) - 1, 1e-3);
    CHECK_NEAR(explained("rank,1,compute"), 2 + sqrt(2), 1e-3);
    CHECK_NEAR(explained("busiest,memory domain 0 of n0,time"), 2, 1e-3);
    CHECK(explained("sensitivity,node.shared_cache,double") < 2.01);
    CHECK_LACKS(read_text("out/explain.csv"), "sensitivity,cache.l3_bandwidth");
    CHECK_HAS(shell("orrery report out").out, "others' traffic");
}

static void write_platform(const char *properties, const char *attributes)
{
    write_text("p.xml",
               arena_printf("<platform version='4.1'><zone id='z' routing='Full'>\n%s\n"
                            "<cluster id='c' prefix='n' suffix='' radical='0-3' speed='1Gf' "
                            "bw='1GBps' lat='1us' %s/></zone></platform>\n",
                            properties, attributes));
}

#define HWLOC "<prop id='orrery.hwloc' value='node.xml'/>"

/* Two sockets, each with two domains, one of which has a second kind of memory. */
static void write_topology(void)
{
    g_autoptr(GString) text = g_string_new("<?xml version='1.0'?>\n<!DOCTYPE topology SYSTEM "
                                           "'hwloc2.dtd'>\n<topology><object type='Machine'>");
    for (int core = 0; core < 16; core++) {
        g_string_append(text, core % 8 == 0 ? "<object type='Package'>" : "");
        for (int kind = 0; kind < (core % 4 == 0) + (core % 8 == 0); kind++) {
            g_string_append_printf(text, "<object type='NUMANode' cpuset='0x%x'/>", 0xf << core);
        }
        g_string_append(
            text, core % 2 == 0 ? "<object type='L3Cache' depth='3' cache_size='1048576'>" : "");
        g_string_append(text, "<object type='L2Cache' depth='2' cache_size='262144'>"
                              "<object type='L1Cache' depth='1' cache_size='49152' cache_type='1'>"
                              "<object type='L1iCache' depth='1' cache_size='32768' cache_type='2'>"
                              "<object type='Core'><object type='PU'/><object type='PU'/>"
                              "</object></object></object></object>\n");
        g_string_append(text, core % 2 == 1 ? "</object>" : "");
        g_string_append(text, core % 8 == 7 ? "</object>" : "");
    }
    write_text("node.xml", arena_printf("%s</object></topology>\n", text->str));
}

TEST(a_nodes_shape_is_read_from_hwloc_and_stored_with_the_results)
{
    static const char *const rows[] = {
        "node.cores 16 published", "node.sockets 2 ",  "node.caches 8 ", "memory.domains 4 ",
        "node.shared_cache 8 MiB", "cache.l2 256 KiB", "cache.l1 48 KiB"};
    write_topology();
    write_platform(HWLOC, "");
    ran_t ran = shell("orrery show p.xml | tr -s ' '");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        CHECK_HAS(ran.out, rows[i]);
    }
    CHECK_NEAR(time_of("-p p.xml -n 32 --ppn 32 -- halo --bytes 0 --flops 1e9 --iterations 1"), 2,
               1e-3);
    CHECK_EQUAL(shell("rm node.xml; orrery run out/manifest.json -o again").status, 0);
}

TEST(what_contradicts_hwloc_or_is_not_from_it_is_refused)
{
    write_topology();
    write_platform(HWLOC, "core='8'");
    CHECK_HAS(shell("orrery check p.xml").err, "p.xml:3: core is 8, but node.xml has 16");
    write_platform(HWLOC "<prop id='memory.domains' value='2'/>", "core='16'");
    CHECK_HAS(shell("orrery check p.xml").err, "p.xml:2: node.xml makes memory.domains 4");
    write_text("node.xml", "Machine (16GB total)\n");
    CHECK_HAS(shell("orrery check p.xml").err, "p.xml:2: node.xml describes no cores");
}

/* The closed forms are those of the retired parameters. */
TEST(a_platform_with_the_retired_parameters_keeps_its_times)
{
    write_platform(
        "<prop id='node.latency' value='1us'/><prop id='node.bandwidth' value='1GB/s'/>"
        "<prop id='node.traffic' value='copies'/><prop id='node.cache_speedup' value='4'/>"
        "<prop id='node.shared_cache' value='1MB'/><prop id='node.cache' value='4000'/>"
        "<prop id='origin:node.cache' value='assumed'/>"
        "<prop id='node.copy_bandwidth' value='500MB/s'/>"
        "<prop id='node.uncached_bandwidth' value='100MB/s'/>"
        "<prop id='node.eager_limit' value='1000'/>"
        "<prop id='cpu.memory_bandwidth' value='50MB/s'/>",
        "core='16'");
    exec_ok("-p p.xml --ppn 2 -- pingpong --bytes 1000");
    CHECK_NEAR(value_of("latency"), (1 + 2 * 2 + 2.0 / 4) * 1e-6, 1e-9);
    exec_ok("-p p.xml --ppn 2 -- pingpong --bytes 5000");
    CHECK_NEAR(value_of("latency"), (3 + 4 * 2 + 1 * 10) * 1e-6, 1e-9);
    ran_t ran = shell("orrery show p.xml | tr -s ' '");
    CHECK_HAS(ran.out, "memory.bandwidth 800 MB/s assumed: converted");
    CHECK_LACKS(ran.out, "node.traffic");
}

TEST(a_scenario_may_still_set_and_sweep_them)
{
    write_cluster(4, "core='2'");
    ran_t ran = run_scenario(
        "platform: p.xml\napp: pingpong\nppn: 2\nparams: {bytes: 5000}\n"
        "set: {node.latency: 1us, node.bandwidth: 1GB/s, node.traffic: copies, node.eager_limit: "
        "100,\n"
        "      node.copy_bandwidth: 500MB/s, node.uncached_bandwidth: 100MB/s, node.cache: [3000, "
        "4000]}\n"
        "figures: [{x: node.cache, y: latency}]\n"
        "expect: [{metric: latency, where: {node.cache: 3000}, value: 29us, within: 0.01%},\n"
        "         {metric: latency, where: {node.cache: 4000}, value: 21us, within: 0.01%}]",
        "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "node.cache is retired: twice its value is taken as cache.l2");
    CHECK_LACKS(shell("orrery list parameters").out, "node.uncached_bandwidth");
}
