/* Nodes and their memory. */
#include "models/hardware/nic/port.h"
#include "tests/harness/small_job.h"

#define TOLERANCE 1e-6
#define BYTES 1000000
#define MEMORY "node.latency=1us node.bandwidth=1GB/s "

static void send_to_last(int rank)
{
    if (rank == 0) {
        port_send(job_size() - 1, port_message_new(BYTES));
    } else if (rank == job_size() - 1) {
        port_message_free(port_receive(true));
    }
}

static double message_time(const char *settings)
{
    small_job_create(4, 4, settings);
    return small_job_run(send_to_last)[3];
}

TEST(ranks_are_grouped_by_host_and_then_by_socket)
{
    small_job_create(7, 4, "node.sockets=2");
    CHECK_EQUAL(nodes_in_use(), 2);
    CHECK(ranks_share_node(0, 3) && !ranks_share_node(3, 4));
    CHECK_EQUAL(node_of_rank(6)->ranks, 3);
    CHECK_EQUAL(socket_of_rank(1), 0);
    CHECK_EQUAL(socket_of_rank(2), 1);
}

TEST(a_message_within_a_node_needs_no_nic)
{
    CHECK_NEAR(message_time(MEMORY "nic.send_overhead=1ms nic.latency=1ms"), 1001e-6, TOLERANCE);
    CHECK(ports_network() == NULL && !params_used.has[PARAM_NIC_SEND_OVERHEAD]);
    CHECK_NEAR(message_time(MEMORY "node.sockets=2 node.socket_latency=5us"), 1006e-6, TOLERANCE);
}

TEST(a_packet_is_copied_twice_and_faster_in_the_cache)
{
    CHECK_NEAR(message_time(MEMORY "node.traffic=copies"), 2001e-6, TOLERANCE);
    CHECK_NEAR(
        message_time(MEMORY "node.traffic=copies node.shared_cache=8MB node.cache_speedup=4"),
        501e-6, TOLERANCE);
}

static void copy(int rank)
{
    (void)rank;
    memory_start_use(BYTES);
    memory_charge_copy(BYTES);
    memory_finish_use();
}

TEST(copies_are_bound_by_the_cpu_or_by_the_shared_memory)
{
    const char *settings = MEMORY "node.traffic=copies node.copy_bandwidth=250MB/s";
    small_job_create(2, 2, settings);
    CHECK_NEAR(small_job_run(copy)[1], 4e-3, TOLERANCE);
    small_job_create(8, 8, settings);
    CHECK_NEAR(small_job_run(copy)[7], 8e-3, TOLERANCE);
}
