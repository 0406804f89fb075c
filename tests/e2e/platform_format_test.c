/* Each element and attribute of SimGrid's DTD, and each property that SimGrid reads, is obeyed, or
 * refused by name, or noted as having no bearing. What a case is about stands on line 2. */
#include "tests/harness/commands.h"

#define ZONE(routing, content) "<zone id='z' routing='" routing "'>" content "</zone>"
#define HOST(id, rest) "<host id='" id "' speed='1Gf' " rest "/>"
#define LINK(id, rest) "<link id='" id "' bandwidth='1GBps' latency='1us' " rest "/>"
#define SLOW_LINK "<link id='slow' bandwidth='100MBps' latency='10us'/>"
#define HOP(id) "<link_ctn id='" id "'/>"
#define ROUTE(tag, from, to, rest, hops)                                                           \
    "<" tag " src='" from "' dst='" to "' " rest ">" hops "</" tag ">"
#define A_TO_B ROUTE("route", "a", "b", "", HOP("l"))
#define HOSTS HOST("a", "") HOST("b", "")
#define PAIR(more) ZONE("Full", HOSTS LINK("l", "") A_TO_B "\n" more)
#define BESIDE_PAIR(element) "\n" element ZONE("Full", HOSTS LINK("l", "") A_TO_B)
#define HOST_A(host) ZONE("Full", HOST("b", "") LINK("l", "") A_TO_B "\n" host)
#define IN_HOST(child) HOST_A("<host id='a' speed='1Gf'>" child "</host>")
#define LINK_WITH(rest) ZONE("Full", HOSTS A_TO_B "\n" LINK("l", rest))
#define PROP(id, value) "<prop id='" id "' value='" value "'/>"
#define CONFIG(id, value) BESIDE_PAIR("<config id='c'>" PROP(id, value) "</config>")
#define CLUSTER(radical, rest)                                                                     \
    "<cluster id='c' prefix='n' suffix='.x' radical='" radical "' speed='1Gf' bw='1GBps' "         \
    "lat='1us'\n" rest "/>"
#define TORUS(sides) "topology='TORUS' topo_parameters='" sides "' "
#define TREE(levels) "topology='FAT_TREE' topo_parameters='" levels "' "
#define LOOPBACK "loopback_bw='100MBps' loopback_lat='10us'"
#define HOST_LINK(id, up, down) "<host_link id='" id "' up='" up "' down='" down "'/>"
#define STAR(more)                                                                                 \
    ZONE("Cluster", HOSTS LINK("l", "sharing_policy='SPLITDUPLEX'") LINK("m", "")                  \
                        HOST_LINK("a", "l_UP", "l_DOWN") "\n" more)
#define BACKBONE(id) "<backbone id='" id "' bandwidth='100MBps' latency='10us'/>"
#define CABINET(speed)                                                                             \
    "<cabinet id='c' prefix='n' suffix='' radical='0-1' speed='" speed "' bw='1GBps' lat='1us'/>"
#define PEERS(rest)                                                                                \
    ZONE("Vivaldi", "<peer id='a' speed='1Gf' bw_in='1GBps' bw_out='1GBps' coordinates='0 0 0'/>"  \
                    "\n<peer id='b' speed='1Gf' bw_in='100MBps' bw_out='100MBps' " rest "/>")
#define TWO_ZONES(tag, routes)                                                                     \
    ZONE("Full",                                                                                   \
         "<" tag                                                                                   \
         " id='A' routing='Full'>" HOST("a", "") "</" tag "><" tag " id='B' routing='Full'>" HOST( \
             "b", "") "</" tag ">" LINK("l", "") SLOW_LINK "\n" routes)
#define ACROSS(tag, link) ROUTE(tag, "A", "B", "gw_src='a' gw_dst='b'", HOP(link))
#define VIA_ROUTER(routing)                                                                        \
    ZONE(routing, HOSTS "<router id='r'/>" LINK("l", "") SLOW_LINK ROUTE(                          \
                      "route", "a", "r", "", HOP("l")) ROUTE("route", "r", "b", "", HOP("slow")))

static void write_platform(const char *content)
{
    harness_set_context(content);
    write_text("p.xml", arena_printf("<platform version='4.1'>%s</platform>", content));
}

TEST(what_would_change_a_result_and_is_not_modelled_is_refused)
{
    static const char *const cases[][2] = {
        {HOST_A(HOST("a", "speed_file='f'")), "speed_file"},
        {HOST_A(HOST("a", "availability_file='f'")), "availability_file"},
        {HOST_A(HOST("a", "state_file='f'")), "state_file"},
        {HOST_A(HOST("a", "state='OFF'")), "state: 'OFF'"},
        {HOST_A(HOST("a", "availability='0.5'")), "availability: '0.5'"},
        {HOST_A(HOST("a", "pstate='1'")), "pstate: '1'"},
        {HOST_A(HOST("a", "pstate='0.5'")), "pstate: '0.5'"},
        {HOST_A("<host id='a' speed='1Gf,0f' pstate='1'/>"), "pstate: the speed"},
        {LINK_WITH("bandwidth_file='f'"), "bandwidth_file"},
        {LINK_WITH("latency_file='f'"), "latency_file"},
        {LINK_WITH("state_file='f'"), "state_file"},
        {LINK_WITH("state='OFF'"), "state: 'OFF'"},
        {LINK_WITH("sharing_policy='WIFI'"), "sharing_policy: Wi-Fi"},
        {"\n" ZONE("Wifi", HOSTS), "routing: Wi-Fi"},
        {PEERS("coordinates='0 0 0' speed_file='f'"), "speed_file"},
        {PEERS("coordinates='0 0 0' availability_file='f'"), "availability_file"},
        {PEERS("coordinates='0 0 0' state_file='f'"), "state_file"},
        {PEERS("coordinates='1,5 0 0'"), "coordinates: '1,5 0 0'"},
        {PEERS(""), "Vivaldi routing needs the 'coordinates'"},
        {PAIR("<trace_connect kind='SPEED' trace='t' element='a'/>"), "<trace_connect>"},
        {PAIR("<include file='f'/>"), "<include>"},
        {CONFIG("network/model", "IB"), "network/model"},
        {CONFIG("network/bandwidth-factor", "0.5"), "network/bandwidth-factor"},
        {CONFIG("network/loopback-bw", "1e6"), "network/loopback-bw"},
        {CONFIG("smpi/lat-factor", "0:2"), "smpi/lat-factor"},
        {CONFIG("plugin", "host_dvfs"), "plugin"},
        {IN_HOST(PROP("smpi/os", "0:1:0")), "smpi/os"},
        {IN_HOST(PROP("smpi/ois", "0:1:0")), "smpi/ois"},
        {IN_HOST(PROP("smpi/or", "0:1:0")), "smpi/or"},
        {IN_HOST(PROP("NIC.Latency", "1us")), "'NIC.Latency' has no effect"},
        {CLUSTER("0-1", "sharing_policy='FATPIPE'"), "sharing_policy"},
        {CLUSTER("0-1", "state_file='f'"), "state_file"},
        {CLUSTER("0-3", TORUS("2,2") "bb_bw='1GBps'"), "bb_bw"},
        {CLUSTER("0-1", "bb_lat='1us'"), "the backbone has bb_lat"},
        {CLUSTER("0-7", TREE("3;2,2,2;1,2,2;1,1,1") "limiter_link='1GBps'"), "limiter_link"},
        {ZONE("Full", CLUSTER("0-1", LOOPBACK) PROP("node.latency", "1us")),
         "node.latency: the loopback on line 2"},
        {PAIR(BACKBONE("k")), "<backbone> works only"},
        {PAIR(HOST_LINK("a", "l", "l")), "<host_link> works only"},
        {PAIR(CABINET("1Gf")), "<cabinet> works only"},
        {PAIR("<peer id='p' speed='1Gf' bw_in='1GBps' bw_out='1GBps'/>"), "<peer> works only"},
        {ZONE("Cluster", "\n" CABINET("1Gf,2Gf")), "speed: a <cabinet>"},
        {ZONE("Cluster", "\n" HOSTS BACKBONE("k")),
         "with routing=\"Cluster\", the host 'a' needs a <host_link>"},
        {STAR(HOST_LINK("a", "m", "m")), "<host_link>: 'a'"},
        {STAR(HOST_LINK("b", "l", "l")), "the link 'l' has two directions"},
        {STAR(HOST_LINK("b", "m_UP", "m_DOWN")), "there is no link 'm_UP'"},
        {STAR(BACKBONE("j") BACKBONE("k")), "a zone has one <backbone>"},
        {STAR(ROUTE("route", "a", "b", "", HOP("m"))), "a zone with routing=\"Cluster\""},
        {PAIR(ROUTE("route", "a", "a", "", "")), "this <route> has no link"},
        {PAIR(ROUTE("route", "a", "a", "", "<link_ctn id='l' direction='UP'/>")), "direction"},
        {TWO_ZONES("zone", ROUTE("route", "a", "b", "", HOP("l"))), "src 'a' is not directly"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_platform(cases[i][0]);
        ran_t ran = shell("orrery check p.xml");
        CHECK_EQUAL(ran.status, 2);
        CHECK_HAS(ran.err, arena_printf("p.xml:2: %s", cases[i][1]));
    }
}

TEST(what_has_no_bearing_is_noted_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {IN_HOST("<disk id='d' read_bw='1MBps' write_bw='1MBps'/>"), "<disk>"},
        {IN_HOST("<mount storageId='s' name='/m'/>"), "<mount>"},
        {IN_HOST(PROP("remote_disk", "/scratch:d:b")), "remote_disk"},
        {IN_HOST(PROP("wattage_per_state", "1:2:3")), "wattage_per_state"},
        {IN_HOST(PROP("plugin/dvfs/governor", "powersave")), "plugin/dvfs/governor"},
        {IN_HOST(PROP("wifi_distance", "5")), "wifi_distance"},
        {HOST_A(HOST("a", "coordinates='1 2 3'")), "coordinates"},
        {PAIR("<router id='r' coordinates='1 2 3'/>"), "coordinates"},
        {PAIR("<storage id='s' typeId='t' attach='a'/>"), "<storage>"},
        {PAIR("<storage_type id='t' size='1GB'><model_prop id='B' value='1'/></storage_type>"),
         "<storage_type>"},
        {PAIR("<trace id='t' periodicity='1'>0 1</trace>"), "<trace>"},
        {BESIDE_PAIR("<actor host='a' function='f'><argument value='1'/></actor>"), "<actor>"},
        {BESIDE_PAIR("<process host='a' function='f'/>"), "<process>"},
        {BESIDE_PAIR("<random id='r' min='0' max='1' mean='0' std_deviation='1'/>"), "<random>"},
        {CONFIG("tracing", "yes"), "tracing in <config>"},
        {CONFIG("network/model", "CM02"), "network/model in <config>"},
        {CLUSTER("0-1", TORUS("2") "router_id='r'"), "router_id"},
        {CLUSTER("0-1", TORUS("2") "bb_sharing_policy='FATPIPE'"), "bb_sharing_policy"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_platform(cases[i][0]);
        ran_t ran = shell("orrery exec -p p.xml -n 2 -o out%zu pingpong --bytes 1000 && rm -rf out "
                          "&& mv out%zu out",
                          i, i);
        CHECK_HAS(ran.err, arena_printf("p.xml:2: %s has no bearing", cases[i][1]));
        CHECK_NEAR(value_of("latency"), 2e-6, 1e-6);
    }
}

/* The two contention models must both give the value. */
static void check_metric(const char *run, const char *metric, double wanted, double tolerance)
{
    ran_t ran = run_scenario(
        arena_printf("{platform: p.xml, %s, variants: {wormhole: {network.model: wormhole}, flow: "
                     "{network.model: flow}}}",
                     run),
        "");
    CHECK_EQUAL(ran.status, 0);
    CHECK_NEAR(value_where("wormhole", metric), wanted, tolerance);
    CHECK_NEAR(value_where("flow", metric), wanted, tolerance);
}

#define PINGPONG "app: pingpong, params: {bytes: 1000}"

TEST(what_shapes_a_route_is_obeyed)
{
    static const struct {
        const char *platform;
        double microseconds; /* for 1000 bytes, each way on average */
    } cases[] = {
        {PAIR(PROP("outline", "mine")), 2},
        {HOST_A(HOST("a", "state='ON' availability='1.0' pstate='0.0' speed_file=''")), 2},
        {LINK_WITH("state='ON' state_file=''"), 2},
        {PAIR(SLOW_LINK ROUTE("bypassRoute", "a", "b", "", HOP("slow"))), 11},
        {ZONE("Full",
              HOSTS LINK("l", "") SLOW_LINK ROUTE("route", "a", "b", "symmetrical='no'", HOP("l"))
                  ROUTE("route", "b", "a", "symmetrical='NO'", HOP("slow"))),
         11},
        {VIA_ROUTER("Floyd"), 21},
        {VIA_ROUTER("Dijkstra"), 21},
        {VIA_ROUTER("DijkstraCache"), 21},
        {TWO_ZONES("zone", ACROSS("zoneRoute", "l")), 2},
        {TWO_ZONES("zone", ACROSS("zoneRoute", "l") ACROSS("bypassZoneRoute", "slow")), 11},
        {TWO_ZONES("AS", ACROSS("ASroute", "l") ACROSS("bypassASroute", "slow")), 11},
        {STAR(HOST_LINK("b", "m", "m")), 3},
        {STAR(HOST_LINK("b", "m", "m") BACKBONE("k")), 22},
        {ZONE("Cluster", CABINET("1Gf")), 3},
        {PEERS("coordinates=' 0.003  0.004 0.001'"), 16},
        {PEERS("coordinates='0.003 0.004 0.001' lat='4us'"), 20},
        {CLUSTER("3,7", ""), 3},
        {CLUSTER("0-1", "bb_bw='100MBps' bb_lat='10us'"), 22},
        {CLUSTER("0-1", "limiter_link='100MBps'"), 12},
        {CLUSTER("0-271", TORUS("16,17") "limiter_link='100MBps'"), 11},
        {CLUSTER("0-1", "topology='DRAGONFLY' topo_parameters='1,1;1,1;2,1;1'"), 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_platform(cases[i].platform);
        check_metric(PINGPONG, "latency", cases[i].microseconds * 1e-6, 1e-5);
    }
}

TEST(distances_scale_with_the_networks_latency)
{
    write_platform(PEERS("coordinates='0.003 0.004 0.001' lat='4us'"));
    check_metric(PINGPONG ", set: {net.latency: x2}", "latency", 30e-6, 1e-5);
}

TEST(sharing_policies_are_obeyed_at_every_size)
{
    static const struct {
        const char *platform;
        double gigabytes; /* a second, both ways together */
    } cases[] = {{LINK_WITH("sharing_policy='SHARED'"), 1},
                 {LINK_WITH("sharing_policy='FATPIPE'"), 2},
                 {ZONE("Full", HOSTS LINK("l", "sharing_policy='FULLDUPLEX'") ROUTE(
                                   "route", "a", "b", "", "<link_ctn id='l' direction='UP'/>")),
                  2},
                 {CLUSTER("0-1", "sharing_policy='SHARED'"), 1},
                 {CLUSTER("0-1", "bb_bw='1GBps' bb_sharing_policy='SHARED'"), 1},
                 {CLUSTER("0-1", "bb_bw='1GBps' bb_sharing_policy='FATPIPE'"), 2},
                 {CLUSTER("0-255", TORUS("16,16") "sharing_policy='FULLDUPLEX'"), 2},
                 {CLUSTER("0-271", TORUS("16,17") "sharing_policy='FULLDUPLEX'"), 2},
                 {CLUSTER("0-271", TORUS("16,17") "sharing_policy='SHARED'"), 1},
                 {CLUSTER("0-271", TREE("2;16,17;1,4;1,1") "sharing_policy='FULLDUPLEX'"), 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_platform(cases[i].platform);
        check_metric("app: stream, params: {direction: both-ways}", "bandwidth",
                     cases[i].gigabytes * 1e9, 0.02);
    }
}

static void check_shown(const char *name, const char *value)
{
    CHECK_HAS(shell("orrery show p.xml | tr -s ' '").out,
              arena_printf("\n%s %s platform file\n", name, value));
}

TEST(a_loopback_carries_the_messages_within_a_node)
{
    static const char *const platforms[] = {
        CLUSTER("0-3", LOOPBACK), CLUSTER("0-271", TORUS("16,17") LOOPBACK),
        PAIR(SLOW_LINK ROUTE("route", "a", "a", "", HOP("slow"))),
        PAIR(SLOW_LINK ROUTE("bypassRoute", "a", "a", "", HOP("slow")))};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        write_platform(platforms[i]);
        check_metric(PINGPONG ", ppn: 2", "latency", 20e-6, 1e-5);
        check_shown("node.bandwidth", "100 MB/s");
        check_shown("node.latency", "10 us");
        check_shown("link.bandwidth", "1 GB/s");
    }
    write_platform(CLUSTER("0-3", "loopback_lat='10us'"));
    check_metric(PINGPONG ", ppn: 2", "latency", 10.1e-6, 1e-5);
    check_metric(PINGPONG ", ppn: 2, stack: smpi", "latency", 10.1e-6, 0.01);
}

TEST(ranks_share_only_nodes_whose_loopback_is_modelled)
{
    write_platform(PAIR(SLOW_LINK ROUTE("route", "b", "b", "", HOP("slow"))));
    ran_t ran = shell("orrery exec -p p.xml -n 4 --ppn 2 collective");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "p.xml:2: ranks share 'b', whose loopback is not that of 'a'");
    exec_ok("-p p.xml -n 4 --ppn 2 --set node.latency=1us --set node.bandwidth=1GB/s collective");

    write_platform(
        PAIR(ROUTE("route", "a", "a", "", HOP("l")) ROUTE("route", "b", "b", "", HOP("l"))));
    CHECK_HAS(shell("orrery exec -p p.xml -n 4 --ppn 2 collective").err,
              "p.xml:2: other routes contend for 'l'");
}

TEST(show_and_the_run_agree_on_a_power_state)
{
    write_platform(ZONE("Full", "<host id='a' speed='100Mf,50Mf,20Mf' pstate='2'/><host id='b' "
                                "speed='20Mf,1Gf'/>" LINK("l", "") A_TO_B));
    check_shown("cpu.speed", "20 Mflop/s");
    check_metric("app: halo, ranks: 2, params: {flops: 2e7, iterations: 1}", "step", 1, 1e-3);
}
