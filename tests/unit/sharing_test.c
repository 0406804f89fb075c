/* Ranks that compute on one node, against closed forms and bounds. */
#include "models/hardware/nic/port.h"
#include "models/hardware/node/sharing.h"
#include "tests/harness/small_job.h"

#include <math.h>

#define TOLERANCE 1e-6
#define NODE "node.cores=128 memory.bandwidth=4GB/s "

enum {
    MOST_RANKS = 256,
    MOST_PIECES = 8
};

static struct {
    work_t pieces[MOST_PIECES];
    size_t count;
    int batches;
    delays_t delays;
} plans[MOST_RANKS];

static void follow_plan(int rank)
{
    batch_t batch = {plans[rank].pieces, plans[rank].count, .pace = 1, .needs_core = true};
    for (size_t i = 0; i < batch.count; i++) {
        work_add(&batch.sum, &batch.pieces[i], 1);
    }
    for (int i = 0; i < plans[rank].batches; i++) {
        plans[rank].delays = node_work(&batch);
    }
}

static void plan_all(work_t piece, int batches)
{
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        plans[rank].pieces[0] = piece;
        plans[rank].count = 1;
        plans[rank].batches = batches;
    }
}

static const double *run_on_one_node(int ranks, const char *settings)
{
    small_job_create(ranks, ranks, settings);
    return small_job_run(follow_plan);
}

/* Of n equal ranks, each of which alone takes `a` times as long as the memory needs for its bytes.
 * Each spends the share q = (1 + (n - 1) q) / (a + (n - 1) q) of its time there. */
static double slowdown(int n, double a)
{
    double b = a - (n - 1);
    return 1 + (sqrt(b * b + 4 * (n - 1)) - b) / 2 / a;
}

static const work_t stream = {.memory_time = 1, .memory_bytes = 1e9};

TEST(equal_ranks_follow_the_closed_form_up_to_saturation)
{
    plan_all(stream, 1);
    for (int ranks = 1; ranks <= 128; ranks *= 2) {
        const double *ends = run_on_one_node(ranks, NODE "memory.domains=1");
        CHECK_NEAR(ends[0], slowdown(ranks, 4), TOLERANCE);
        CHECK(ends[ranks - 1] == ends[0] && ranks * 1e9 / ends[0] < 4e9);
        CHECK_NEAR(1 + plans[0].delays.traffic, ends[0], TOLERANCE);
    }
}

TEST(each_domain_and_each_cache_has_its_part_of_the_bandwidth)
{
    plan_all(stream, 1);
    CHECK_NEAR(run_on_one_node(2, NODE "memory.domains=2")[1], slowdown(2, 2), TOLERANCE);
    CHECK_NEAR(run_on_one_node(2, NODE "memory.domains=2 node.binding=spread")[1], 1, TOLERANCE);
    CHECK_NEAR(run_on_one_node(1, NODE "memory.domains=8")[0], 2, TOLERANCE);
    CHECK_NEAR(plans[0].delays.narrow, 1, TOLERANCE);
    plan_all((work_t){.cache_time = 1, .shared_cache_bytes = 1e9}, 1);
    const double *ends = run_on_one_node(65, NODE "node.caches=2 node.cache_bandwidth=6GB/s");
    CHECK_NEAR(ends[0], slowdown(64, 3), TOLERANCE);
    CHECK_NEAR(ends[64], 1, TOLERANCE);
}

TEST(only_those_that_draw_at_the_same_moment_delay_each_other)
{
    plan_all(stream, 1);
    plans[1].pieces[0] = (work_t){.core_time = 0.5};
    plans[1].pieces[1] = stream;
    plans[1].count = 2;
    const double *ends = run_on_one_node(2, NODE "memory.domains=1");
    CHECK_NEAR(ends[0], 0.5 + 0.5 * slowdown(2, 4), TOLERANCE);
    CHECK_NEAR(ends[1], ends[0] + 0.5, TOLERANCE);
}

TEST(ranks_on_one_core_take_turns_and_do_not_queue_for_memory)
{
    plan_all(stream, 1);
    plans[0].pieces[0] = (work_t){.memory_time = 0.25, .memory_bytes = 0.25e9};
    const double *ends = run_on_one_node(3, "node.cores=1 memory.bandwidth=4GB/s");
    CHECK_NEAR(ends[0], 0.75, TOLERANCE);
    CHECK_NEAR(ends[2], 2.25, TOLERANCE);
    CHECK_NEAR(plans[2].delays.core, 1.25, TOLERANCE);
}

TEST(beyond_eight_ranks_a_core_they_wait_in_line)
{
    plan_all((work_t){.core_time = 1}, 1);
    const double *ends = run_on_one_node(20, "node.cores=1");
    CHECK_NEAR(ends[7], 8, TOLERANCE);
    CHECK_NEAR(ends[8], 16, TOLERANCE);
    CHECK_NEAR(ends[19], 20, TOLERANCE);
    CHECK_NEAR(plans[19].delays.core, 19, TOLERANCE);
}

TEST(very_short_work_cannot_slip_past_the_bandwidth)
{
    plan_all((work_t){.memory_time = 100e-9, .memory_bytes = 100}, 10000);
    double rate = 32 * 1e6 / run_on_one_node(32, NODE "memory.domains=1")[0];
    CHECK(rate > 3.6e9 && rate < 4e9);
    CHECK_NEAR(run_on_one_node(2, NODE "memory.domains=2 node.binding=spread")[0], 1e-3, 0.005);
}

static void compute_beside_a_message(int rank)
{
    if (rank == 0) {
        port_send(2, port_message_new(0x1p24));
    } else if (rank == 2) {
        port_message_free(port_receive(true));
    } else {
        follow_plan(rank);
    }
}

TEST(a_nic_delays_the_computation_at_both_ends)
{
    double wire_time = 0x1p24 / LINK_BANDWIDTH;
    plan_all((work_t){.memory_time = wire_time, .memory_bytes = 0x1p24}, 1);
    small_job_create(4, 2, arena_printf("node.cores=2 memory.bandwidth=%gB/s", 2 * LINK_BANDWIDTH));
    const double *ends = small_job_run(compute_beside_a_message);
    CHECK_NEAR(ends[1], wire_time * slowdown(2, 2), TOLERANCE);
    CHECK_NEAR(ends[3], ends[1], TOLERANCE);
}

/* Returns the bytes in all. */
static double plan_at_random(int ranks, GRand *random)
{
    double bytes = 0;
    for (int rank = 0; rank < ranks; rank++) {
        plans[rank].count = (size_t)g_rand_int_range(random, 1, MOST_PIECES + 1);
        plans[rank].batches = 1;
        for (size_t i = 0; i < plans[rank].count; i++) {
            work_t piece = {.core_time = pow(10, g_rand_double_range(random, -7, -2)),
                            .memory_bytes = pow(10, g_rand_double_range(random, 4, 8))};
            piece.memory_bytes *= i == 0 || g_rand_boolean(random);
            plans[rank].pieces[i] = piece;
            bytes += piece.memory_bytes;
        }
        plans[ranks + rank] = plans[rank];
    }
    return bytes;
}

TEST(any_work_keeps_to_the_bandwidth_and_equal_nodes_agree)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 40; round++) {
        int ranks = g_rand_int_range(random, 2, MOST_RANKS / 2);
        double bytes = plan_at_random(ranks, random);
        small_job_create(2 * ranks, ranks,
                         arena_printf("node.cores=%d memory.bandwidth=4GB/s",
                                      g_rand_int_range(random, 1, MOST_RANKS / 2)));
        const double *ends = small_job_run(follow_plan);
        double last = 0;
        for (int rank = 0; rank < ranks; rank++) {
            double own = 0;
            for (size_t i = 0; i < plans[rank].count; i++) {
                own += work_time(&plans[rank].pieces[i]);
            }
            delays_t delays = plans[rank].delays;
            CHECK_NEAR(own + delays.narrow + delays.traffic + delays.core, ends[rank], TOLERANCE);
            CHECK(ends[rank] == ends[ranks + rank]);
            last = MAX(last, ends[rank]);
        }
        CHECK(bytes / last <= 4e9 * (1 + TOLERANCE));
    }
}
