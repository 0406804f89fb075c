/* A device of the user's own, with examples/pull.c as the one. */
#include "tests/harness/commands.h"

TEST(its_parameters_are_swept_scaled_and_checked_like_any_other)
{
    build_device("");
    write_cluster(4, "");
    ran_t ran = run_scenario(
        "platform: p.xml\nstack: [mpi-host, ./mine.so]\napp: pingpong\nparams: {bytes: 1000}\n"
        "set: {device.push_limit: [999, 1000], device.pull_time: x10, net.latency: x2}",
        "");
    CHECK_HAS(ran.out, "3 of 3 runs succeeded");
    CHECK_NEAR(value_where("2,1000,", "latency"), 5e-6, 1e-9);
    CHECK_EQUAL(value_where("2,999,", "stack.pulls"), 20);
    /* An offer, the request and the data; the sender's own notice delays nothing. */
    CHECK_NEAR(value_where("2,999,", "latency"), (3 * 4 + 2 + 1) * 1e-6, 1e-9);

    exec_ok("-p p.xml -s ./mine.so -n 4 -- collective --op alltoall --bytes 20000");
    CHECK_EQUAL(value_of("stack.pulls"), 12);
    CHECK_HAS(shell("orrery explain -p p.xml -s ./mine.so -o out -- pingpong --bytes 20000").out,
              "device.pull_time");

    CHECK_HAS(
        run_scenario("platform: t3e\nstack: ./mine.so\napp: halo\nset: {device.push_limt: 1}", "")
            .err,
        "s.yaml:4: no device here has the parameter 'device.push_limt'; did you mean "
        "'device.push_limit'");
    CHECK_HAS(shell("orrery exec -p t3e -s ./mine.so --set device.pull_time=3MB -- halo").err,
              "device.pull_time");
    CHECK_HAS(shell("orrery exec -p t3e -s ./p.xml -- halo").err, "is not a device");
    CHECK_HAS(shell("orrery exec -p t3e -s mien.so -- halo").err, "did you mean 'mine.so'");
}

/* The ranks share an address space, so the receiver's NIC can stand in for the sender's. */
TEST(a_put_lands_one_flight_sooner_than_a_get)
{
    build_device("s/device_get(/device_put(/");
    write_cluster(2, "");
    exec_ok("-p p.xml -s ./mine.so --set device.push_limit=0 --set device.pull_time=0 -- "
            "post-work-wait --bytes 1000 --work 0 --side send");
    CHECK_NEAR(value_of("elapsed"), (2 * 2 + 1) * 1e-6, 1e-9);
}

TEST(a_device_that_lacks_a_call_or_a_parameter_is_told_so)
{
    build_device("s/pull_probe,/NULL,/");
    CHECK_HAS(shell("orrery exec -p t3e -s ./mine.so -- halo").err,
              "needs open, send, receive, probe");
    build_device("/^DEVICE_PARAMETER(pull_time/d");
    CHECK_HAS(shell("orrery exec -p t3e -s ./mine.so -- halo").err,
              "declare it with DEVICE_PARAMETER");
}
