/* Uncontended messages against closed forms. The links of p.xml have 1 us and 1 GB/s. */
#include "tests/harness/commands.h"

#define EXACT 1e-6

UNLESS_SANITIZED(every_topology_gives_latency_plus_size_over_bandwidth)
{
    static const struct {
        const char *attributes;
        int hosts, peer, links;
    } cases[] = {{"", 4, 3, 2},
                 {"bb_bw='10GBps' bb_lat='1us'", 4, 3, 3},
                 {"topology='TORUS' topo_parameters='8'", 8, 5, 3},
                 {"topology='TORUS' topo_parameters='4,4'", 16, 10, 4},
                 {"topology='TORUS' topo_parameters='4,4,4'", 64, 42, 6},
                 {"topology='FAT_TREE' topo_parameters='3;4,4,2;1,4,4;1,1,1'", 32, 2, 2},
                 {"topology='FAT_TREE' topo_parameters='3;4,4,2;1,4,4;1,1,1'", 32, 31, 6},
                 {"topology='DRAGONFLY' topo_parameters='2,1;1,1;2,1;2'", 8, 6, 5}};
    static const int sizes[] = {0, 8, 4097, 65536, 65537, 1000000};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_cluster(cases[i].hosts, cases[i].attributes);
        run_scenario(
            arena_printf(
                "{platform: p.xml, app: pingpong, ranks: %d, set: {network.model: [wormhole, "
                "flow]},"
                " params: {peer: %d, iterations: 2, bytes: [0, 8, 4097, 65536, 65537, 1000000]}}",
                cases[i].hosts, cases[i].peer),
            "");
        for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
            double expected = (sizes[j] > 65536 ? 3 : 1) * cases[i].links * 1e-6 + sizes[j] / 1e9;
            CHECK_NEAR(value_where(arena_printf("wormhole,%d,", sizes[j]), "latency"), expected,
                       EXACT);
            CHECK_NEAR(value_where(arena_printf("flow,%d,", sizes[j]), "latency"), expected, EXACT);
        }
    }
}

/* With every cost at zero a message takes no time; each is then restored alone. */
TEST(each_parameter_adds_exactly_its_own_cost)
{
    static const struct {
        const char *setting;
        double eager, rendezvous; /* for 1,000 and 100,000 bytes */
    } cases[] = {{"", 0, 0},
                 {"link.latency: 1us", 2e-6, 6e-6},
                 {"link.bandwidth: 1GB/s", 1e-6, 100e-6},
                 {"nic.bandwidth: 1GB/s", 1e-6, 100e-6},
                 {"bus.bandwidth: 1GB/s", 1e-6, 100e-6},
                 {"dma.bandwidth: 1GB/s", 0, 100e-6},
                 {"node.copy_bandwidth: 1GB/s", 2e-6, 0},
                 {"nic.latency: 1us", 2e-6, 6e-6},
                 {"bus.latency: 1us", 2e-6, 6e-6},
                 {"nic.send_overhead: 1us", 1e-6, 3e-6},
                 {"nic.recv_overhead: 1us", 1e-6, 3e-6},
                 {"dma.startup: 1us", 0, 1e-6},
                 {"mpi.send_overhead: 1us", 1e-6, 1e-6},
                 {"mpi.recv_overhead: 1us", 1e-6, 1e-6},
                 {"nic.header: 500B, link.bandwidth: 1GB/s", 1.5e-6, 101.5e-6}};
    g_autoptr(GString) yaml =
        g_string_new("platform: p.xml\napp: pingpong\nparams: {bytes: [1000, 100000]}\n"
                     "set: {link.latency: 0s, link.bandwidth: 1e21B/s}\nvariants:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_string_append_printf(yaml, "  v%zu: {%s}\n", i, cases[i].setting);
    }
    write_cluster(2, "");
    run_scenario(yaml->str, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_set_context(cases[i].setting);
        CHECK(fabs(value_where(arena_printf("v%zu,1000,", i), "latency") - cases[i].eager) < 1e-12);
        CHECK(fabs(value_where(arena_printf("v%zu,100000,", i), "latency") - cases[i].rendezvous) <
              1e-12);
    }
}

TEST(a_shipped_platform_is_the_sum_of_its_parts)
{
    double empty_packet = 400e-9 + 200e-9 + 2 * (350e-9 + 250e-9) + 2 * 35e-9 + 32 / 335e6;
    run_scenario(
        "{platform: qsnet, stack: mpi-host, app: pingpong, params: {bytes: [1000, 1000000]}}", "");
    CHECK_NEAR(value_where(",1000,", "latency"),
               3e-6 + empty_packet + 1000 / 335e6 + 2 * 1000 / 1e9, EXACT);
    CHECK_NEAR(value_where(",1000000,", "latency"), 3e-6 + 3 * empty_packet + 1e-6 + 1e6 / 335e6,
               1e-3);
}

TEST(ranks_of_one_node_never_touch_the_links)
{
    write_cluster(2, "core='2'");
    exec_ok("-p p.xml -n 2 --ppn 2 --set link.latency=1s --set nic.send_overhead=1s pingpong "
            "--bytes 10000");
    CHECK_NEAR(value_of("latency"), 200e-9 + 10000 / 10e9, EXACT);
}

TEST(a_route_is_as_slow_as_its_narrowest_link)
{
    write_text("p.xml", "<platform version='4.1'><zone id='z' routing='Floyd'><host id='a' "
                        "speed='1Gf'/><host id='b' speed='1Gf'/>"
                        "<link id='wide' bandwidth='1GBps' latency='20ms'/><link id='narrow' "
                        "bandwidth='10MBps' latency='5ms' sharing_policy='FATPIPE'/>"
                        "<route src='a' dst='b'><link_ctn id='wide'/><link_ctn "
                        "id='narrow'/></route></zone></platform>");
    exec_ok("-p p.xml -n 2 pingpong --bytes 1000000");
    CHECK_NEAR(value_of("latency"), 3 * 25e-3 + 0.1, EXACT);
}

TEST(the_smpi_stack_takes_links_as_written)
{
    write_cluster(2, "");
    run_scenario("{platform: p.xml, stack: smpi, app: pingpong, params: {bytes: 984, iterations: "
                 "100}, set: {smpi.factors: [neutral, stock]}}",
                 "");
    CHECK_NEAR(value_where("neutral", "latency"), 2e-6 + 1e-6,
               0.01); /* with its envelope, 1,000 bytes */
    CHECK(value_where("stock", "latency") > 4e-6);
    CHECK_EQUAL(value_of("messages"), 200);
    CHECK_EQUAL(value_of("bytes"), 200 * 984);
}

/* On a star with free bytes every message takes 2 us, so a collective's time counts its rounds. */
TEST(collective_algorithms_take_their_number_of_rounds)
{
    static const struct {
        const char *op, *algorithm;
        int rounds, messages;
    } cases[] = {{"barrier", "dissemination", 4, 64},
                 {"bcast", "binomial", 4, 15},
                 {"bcast", "scatter-allgather", 19, 255},
                 {"reduce", "binomial", 4, 15},
                 {"reduce", "rabenseifner", 8, 79},
                 {"allreduce", "recursive-doubling", 4, 64},
                 {"allreduce", "rabenseifner", 8, 128},
                 {"allreduce", "ring", 30, 480},
                 {"allreduce", "binomial", 8, 30},
                 {"gather", "binomial", 4, 15},
                 {"scatter", "linear", 1, 15},
                 {"allgather", "bruck", 4, 64},
                 {"allgather", "ring", 15, 240},
                 {"alltoall", "bruck", 4, 64},
                 {"alltoall", "pairwise", 15, 240},
                 {"alltoall", "linear", 1, 240}};
    write_cluster(16, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        exec_ok("-p p.xml -n 16 --set link.bandwidth=1e18B/s --set cpu.model=none --set mpi.%s=%s "
                "collective --op %s --bytes 1KiB",
                cases[i].op, cases[i].algorithm, cases[i].op);
        CHECK_NEAR(value_of("latency"), cases[i].rounds * 2e-6, 1e-3);
        CHECK_EQUAL(value_of("messages"), cases[i].messages);
        CHECK_EQUAL(value_of(arena_printf("calls.%s.%s", cases[i].op, cases[i].algorithm)), 1);
    }
}

TEST(declared_work_takes_flops_over_speed)
{
    write_cluster(4, "");
    run_scenario("{platform: p.xml, stack: [mpi-host, smpi], app: halo, ranks: 4, params: {flops: "
                 "1e6, iterations: 3}}",
                 "");
    CHECK_NEAR(value_where("mpi-host", "compute"), 3e-3, EXACT);
    CHECK_NEAR(value_where("smpi", "compute"), 3e-3, EXACT);
}

TEST(the_host_makes_progress_only_inside_calls)
{
    write_cluster(2, "");
    run_scenario("{platform: p.xml, app: halo, ranks: 2, params: {dimensions: 1, flops: 1e7, "
                 "overlap: yes, bytes: [60000, 1000000]}}",
                 "");
    CHECK_NEAR(value_where(",60000,", "step"), 10e-3, EXACT);
    CHECK_NEAR(value_where(",1000000,", "step"), 10e-3 + 2e-3, 1e-3);
}
