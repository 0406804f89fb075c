/* Usage: shmem all|timing|pointers|arrival|spins, or the name of a mistake in mistakes.c. */
#include "suite.h"

int me, pes, left, right;
static long checks;

void check(bool holds, const char *file, int line, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: failed on PE %d: %s\n", file, line, me, condition);
        shmem_global_exit(1);
    }
    checks++;
}

long draw(long below)
{
    static unsigned short state[3];
    if (state[0] == 0 && state[1] == 0) {
        state[1] = (unsigned short)orrery_seed();
    }
    return nrand48(state) % below;
}

static void test_environment(void)
{
    int major = 0;
    int minor = 0;
    char name[SHMEM_MAX_NAME_LEN];
    shmem_info_get_version(&major, &minor);
    shmem_info_get_name(name);
    CHECK(major == 1 && minor == 5 && strcmp(name, SHMEM_VENDOR_STRING) == 0);
    CHECK(_my_pe() == me && _num_pes() == pes);
    CHECK(shmem_pe_accessible(pes - 1) && !shmem_pe_accessible(pes) && !shmem_pe_accessible(-1));
    CHECK(shmem_addr_accessible(&checks, right) && !shmem_addr_accessible(&checks, pes));
    CHECK(!shmem_addr_accessible(&major, right));
    shmem_query_thread(&major);
    CHECK(major == SHMEM_THREAD_FUNNELED);
}

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "all";
    if (strcmp(part, "early") == 0) {
        shmem_barrier_all();
    } else if (strcmp(part, "early-question") == 0) {
        shmem_my_pe();
    }
    int level = 0;
    CHECK(shmem_init_thread(SHMEM_THREAD_FUNNELED, &level) == 0 && level == SHMEM_THREAD_FUNNELED);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    left = (me + pes - 1) % pes;
    right = (me + 1) % pes;
    if (strcmp(part, "all") == 0) {
        test_environment();
        test_heap();
        test_access();
        test_atomics();
        test_collectives();
        test_random();
        test_waits();
        test_teams();
        test_pointers();
    } else if (strcmp(part, "timing") == 0) {
        time_operations();
    } else if (strcmp(part, "pointers") == 0) {
        time_pointers();
    } else if (strcmp(part, "arrival") == 0) {
        test_arrival();
    } else if (strcmp(part, "spins") == 0) {
        test_spins();
    } else {
        make_mistake(part);
    }
    orrery_metric("checks", (double)checks, "", ORRERY_MIN);
    shmem_finalize();
    return 0;
}
