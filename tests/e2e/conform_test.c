/* orrery conform, on examples/pull.c and on faulty devices that are made from it. */
#include "tests/harness/commands.h"

#define PROGRESS_STARTS "device_receive(wait);"
#define PULL_STARTS "pulls++;"

/* The device must fail that check, with those words. */
static void check_fault(const char *edit, const char *check, const char *words)
{
    build_device(edit);
    ran_t ran = shell("orrery conform ./mine.so %s -o out", check);
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.out, arena_printf("FAILED  %s: ", check));
    CHECK_HAS(ran.out, words);
}

/* The test of the manual runs every check on it. */
TEST(the_example_passes_in_every_case)
{
    build_device("");
    ran_t ran =
        shell("orrery conform ./mine.so delivery cancel_send --set device.push_limit=300 -o out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "ok      cancel_send: ");
    CHECK_HAS(read_text("out/manifest.json"), "delivery 1000 300");
    CHECK_TEXT(shell("cut -d, -f2 out/results.csv | sort -u").out, "ok\nstatus\n");
}

TEST(a_size_above_those_of_the_suite_is_tried_too)
{
    build_device("");
    CHECK_EQUAL(shell("orrery conform ./mine.so traffic --set device.push_limit=32KiB").status, 0);
    check_fault("s/is_done = pushes/& \\&\\& bytes != 16384/", "delivery", "a 16384-byte send");
}

TEST(lost_completions_and_messages_are_named_whether_ranks_block_or_poll)
{
    const char *send = "s/request), notice(DONE, header->request)/request), NULL/";
    const char *receive = "s/notice(DONE, request),/NULL,/";
    check_fault(send, "delivery", "lost the completion of a send: rank 1 received a 20000-byte");
    check_fault(receive, "delivery", "lost the completion of a receive: on rank 0");
    check_fault("s/device_send(request->target, packet)/if (bytes != 1000) &/", "delivery",
                "lost a message: rank 1 sent a 1000-byte message to rank 0");
    /* The second pull on each rank is the one that MPI_Testany polls for. */
    check_fault("s/notice(DONE, request),/pulls > 2 ? NULL : &/", "requests",
                "lost the completion of a receive");
}

TEST(wrong_data_order_and_timing_are_named)
{
    check_fault("s/request->is_done = true;/& if (bytes > 9) ((char *)request->data)[9] ^= 1;/",
                "delivery", "a 999-byte message arrived with wrong data, first at offset 9");
    check_fault("s/device_accept(.*/& bytes = request->bytes;/", "truncation",
                "wrote outside the buffer");
    check_fault("s/ && !request->is_synchronous//", "synchronous",
                "was done before its receive was posted");
    /* Offers take one more turn through the inbox, which only a rank's own can do unnoticed. */
    check_fault("s/^    header_t \\*header = .*/& if (header->kind == OFFER \\&\\& "
                "device_ranks() == 1 \\&\\& !header->entry.is_spilled) { "
                "header->entry.is_spilled = true; device_send(0, packet); return true; }/",
                "order", "out of order");
    check_fault("s/request, claim)/request, false)/", "claims", "left its message for others");
}

TEST(a_cancel_that_is_ignored_is_named)
{
    const char *edit = "s/if (!is_send)/return; &/";
    check_fault(edit, "cancel_receive",
                "never finished a cancel: rank 0 cancelled a 0-byte receive");
    check_fault(edit, "cancel_send", "that no receive had matched was not cancelled");
}

TEST(a_device_that_spins_or_blocks_is_stopped)
{
    check_fault("s/" PULL_STARTS "/for (;;);/", "delivery", "progress loops without end");
    check_fault("s/" PROGRESS_STARTS "/device_receive(false);/", "delivery", "no time passes");
    check_fault("s/" PROGRESS_STARTS "/device_receive(true);/", "unexpected",
                "only progress may wait, and only if `wait` is true");
    check_fault("s/" PROGRESS_STARTS "/& while (wait \\&\\& !packet) packet = &/", "delivery",
                "must return when device_receive gives NULL");
    check_fault("s/return false/return true/", "unexpected", "keeps returning true");
}

TEST(a_device_may_poll_in_place_of_blocking_if_it_spends_time)
{
    build_device("s/" PROGRESS_STARTS "/device_receive(false); device_spend(wait * 1e-6);/");
    CHECK_EQUAL(shell("orrery conform ./mine.so delivery").status, 0);
}

TEST(later_checks_run_after_a_crash_and_a_deadlock)
{
    build_device(
        "s/if (!is_send) {/& return;/; s/return device_match_probe/if (claim) abort(); &/");
    ran_t ran = shell("orrery conform ./mine.so claims cancel_receive errors");
    CHECK_HAS(ran.out, "ended on signal 6");
    CHECK_HAS(ran.out, "FAILED  cancel_receive");
    CHECK_HAS(ran.out, "ok      errors");
    CHECK_HAS(ran.out, "1 of 3 checks passed");
}

UNLESS_SANITIZED(a_crash_is_placed)
{
    check_fault("s/" PULL_STARTS "/*(volatile int *)8 = 0;/", "delivery", "during the device's");
    check_fault("s/header->address, bytes/(void *)8, bytes/", "delivery", "a wrong address");
}

TEST(bad_input_is_refused_once)
{
    CHECK_HAS(shell("orrery conform mpi-host delivry").err, "did you mean 'delivery'");
    build_device("s/pull_probe,/NULL,/");
    ran_t ran = shell("orrery conform ./mine.so order probes");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "needs open, send, receive, probe");
    CHECK_TEXT(ran.out, "");
}
