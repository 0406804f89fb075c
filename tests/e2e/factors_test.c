/* What a factor on a parameter means, wherever it is given. */
#include "config/params/params.h"
#include "tests/harness/commands.h"

#define TOLERANCE 1e-9

/* Each stack, on a machine that gives its costs values. */
static const char *const stacks[] = {
    "-p infiniband -s mpi-host",
    "-p qsnet -s mpi-offload",
    "-p qsnet -s mpi-offload --set offload.processor=host --set offload.host_progress=thread",
    "-p t3e -s mpi-shmem",
    "-p t3e -s mpi-t3d",
    "-p t3e -s shmem",
    "-p ap3000 -s pvm",
    "-p ap3000 -s aplib",
    "-p infiniband -s ./pull.so",
    "-p sp3 -s smpi",
    "-p ethernet -s smpi",
    "-p infiniband -s smpi"};

static double latency_of(const char *stack, const char *options, const char *program)
{
    exec_ok("%s %s -- %s", stack, options, program);
    return value_of("latency");
}

UNLESS_SANITIZED(net_factors_scale_messages_between_nodes_and_no_others)
{
    const char *faster = "--set net.latency=x0.5 --set net.bandwidth=x2";
    INSIST(shell("orrery-cc -shared -o pull.so $SOURCE/examples/pull.c").status == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++) {
        for (int bytes = 64; bytes < 1 << 20; bytes *= 2048) {
            for (int peer = 1; peer <= 2; peer++) {
                const char *program = arena_printf("pingpong --bytes %d --peer %d", bytes, peer);
                CHECK_NEAR(latency_of(stacks[i], arena_printf("-n 4 --ppn 2 %s", faster), program),
                           latency_of(stacks[i], "-n 4 --ppn 2", program) / peer, 1e-3);
            }
        }
        const char *broadcast = "collective --op bcast --bytes 4KiB";
        CHECK_EQUAL(latency_of(stacks[i], arena_printf("-n 4 --ppn 4 %s", faster), broadcast),
                    latency_of(stacks[i], "-n 4 --ppn 4", broadcast));
    }
}

TEST(an_ideal_network_leaves_a_node_as_it_is)
{
    CHECK_EQUAL(shell("orrery explain -o out -p infiniband -n 4 --ppn 4 -- collective").status, 0);
    const char *ideal = shell("grep ,ideal, out/explain.csv | cut -d, -f5").out;
    CHECK_NEAR(g_ascii_strtod(ideal, NULL), value_of("time"), TOLERANCE);
}

static bool takes_a_factor(param_id_t id)
{
    const setting_t *setting = &param_table[id].setting;
    return (setting->kind == SETTING_REAL || setting->kind == SETTING_WHOLE) &&
           id != PARAM_BACKGROUND_LOAD;
}

/* For each parameter, run 1 has a factor of 2 on it, and run 2 one of 4. Doubling the first by
 * each means must give the second. */
UNLESS_SANITIZED(explain_assumes_and_uncertainty_equal_a_direct_run)
{
    const char *program = "platform: infiniband\napp: halo\nranks: 4\nppn: 2\n"
                          "params: {flops: 1e4, iterations: 1}\n";
    int moved = 0;
    for (param_id_t id = 0; id < PARAM_CURRENT_COUNT; id++) {
        const char *name = param_table[id].setting.name;
        write_text("s.yaml",
                   arena_printf("%sset: {%s: [x2, x4]}\nuncertainty: {%s: [x1, x2]}\n"
                                "expect: [{where: {%s: x2}, min: 0s, assumes: {%s: x2}}]\n",
                                program, name, name, name, name));
        if (!takes_a_factor(id) || shell("orrery check s.yaml").status != 0) {
            continue; /* twice the platform's value is out of its range */
        }
        shell("rm -rf out; orrery run s.yaml -o out --shard 1/1; PATH=" BUILD_FOLDER
              "/bin orrery report out");
        double direct = value_where("2,ok,", "time");
        CHECK_NEAR(value_where(arena_printf(",1,uncertainty,%s=x2,", name), "time"), direct,
                   TOLERANCE);
        if (value_where("1,ok,", "time") == direct) {
            continue;
        }
        moved++;
        CHECK_NEAR(value_where(arena_printf(",1,%s,x2,", name), "time"), direct, TOLERANCE);
        const char *doubled =
            shell("rm -rf out; PATH=" BUILD_FOLDER "/bin orrery explain -o out -p infiniband -n 4 "
                  "--ppn 2 --set %s=x2 -- halo --flops 1e4 --iterations 1 >log; "
                  "grep -F ,sensitivity,%s,double, out/explain.csv | cut -d, -f5",
                  name, name)
                .out;
        if (*doubled != '\0' || param_table[id].setting.dimension == DIMENSION_FACTOR) {
            CHECK_NEAR(g_ascii_strtod(doubled, NULL), direct, TOLERANCE);
        }
    }
    CHECK(moved >= 15);
}

TEST(a_range_of_factors_keeps_a_variants_gain)
{
    run_scenario("{platform: infiniband, app: pingpong, params: {bytes: 0},"
                 " variants: {today: {}, half: {net.latency: x0.5}},"
                 " uncertainty: {net.latency: [x0.5, x2]}}",
                 "");
    CHECK_NEAR(value_where(",2,uncertainty,net.latency=x2,", "latency"),
               value_where(",1,uncertainty,net.latency=x2,", "latency") / 2, 0.02);
}
