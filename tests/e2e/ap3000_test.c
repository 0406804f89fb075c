/* The AP3000 study runs as shipped, and its claims hold. */
#include "tests/harness/commands.h"

UNLESS_SANITIZED(the_study_checks_its_claims_and_says_what_is_assumed)
{
    ran_t ran = shell("orrery run papers/ap3000 -o out");
    CHECK_EQUAL(ran.status, 0);
    CHECK_LACKS(ran.out, "note:");
    CHECK_HAS(ran.out, "[assumed]: holds for");
    CHECK_HAS(ran.out, "with assumed software costs");
    const char *report = read_text("out/report.html");
    CHECK_HAS(report, "software costs are assumed");
    CHECK_HAS(report, "gather(empty) + bcast(empty)");
    /* Its parts' sizes lie at their switches, where no run bears out a saving. */
    CHECK_LACKS(ran.out, "scatter(n / p) + allgather(n / p)");
    CHECK_HAS(report, "Communication time, estimated from the models");
}

TEST(the_study_is_valid)
{
    CHECK_HAS(shell("orrery check papers/ap3000").out, "ok, ");
}

UNLESS_SANITIZED(a_part_of_the_study_is_judged_by_what_it_has)
{
    ran_t ran = shell("orrery run papers/ap3000 -o out --only experiment=pingpong");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "holds     PVM's copies leave it");
    CHECK_LACKS(ran.out, "a claim is left out");
    CHECK_HAS(ran.out, "a part of the fit 'ap3000' is left out");
    ran = shell("orrery run papers/ap3000 -o out --only experiment=power");
    CHECK_EQUAL(ran.status, 0);
    CHECK_HAS(ran.out, "the fit 'ap3000' lacks its runs");
    CHECK_LACKS(ran.out, "there is no fit");
}
