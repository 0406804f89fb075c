/* shmem_threads CASE: calls from several threads of each PE. */
#include "siblings.h"

#include <shmem.h>

#include <stdatomic.h>

enum {
    ROUNDS = 8
};

static int me, pes, left, right;
static long flags[THREADS], counter, lock, total, sums[THREADS], values[THREADS];
static shmem_team_t teams[THREADS];
static atomic_bool is_over;

/* The first thread's waits end only through what its sibling does after they have begun. */
static void wait_for_sibling(int number)
{
    if (number == 0) {
        shmem_long_wait_until(&flags[0], SHMEM_CMP_EQ, 1);
        shmem_long_wait_until(&flags[1], SHMEM_CMP_EQ, 1);
        shmem_long_wait_until(&flags[2], SHMEM_CMP_EQ, 1);
        is_over = true;
        return;
    }
    sleep_microseconds(100);
    shmem_long_p(&flags[0], 1, right);
    sleep_microseconds(100);
    shmem_long_atomic_set(&flags[1], 1, me);
    sleep_microseconds(100);
    *(volatile long *)&flags[2] = 1;
    while (!is_over) {
    }
}

/* PE 1 comes to the barrier only after a put from a sibling of a thread that is in it. */
static void put_during_barrier(int number)
{
    if (number == 0) {
        shmem_long_wait_until(&flags[3], SHMEM_CMP_GE, me == 1);
        shmem_barrier_all();
    } else if (me == 0) {
        sleep_microseconds(100);
        shmem_long_p(&flags[3], 1, 1);
    }
}

static void use_own_context(int number)
{
    shmem_ctx_t context = SHMEM_CTX_INVALID;
    CHECK(shmem_ctx_create(SHMEM_CTX_PRIVATE, &context) == 0);
    for (long round = 0; round < ROUNDS; round++) {
        long got = -1;
        shmem_ctx_long_p(context, &values[number], 100L * me + round, right);
        shmem_ctx_quiet(context);
        shmem_ctx_long_get_nbi(context, &got, &values[number], 1, right);
        shmem_long_atomic_fetch_inc(&counter, right);
        shmem_ctx_quiet(context);
        CHECK(got == 100L * me + round);
    }
    shmem_ctx_destroy(context);
}

static void add_under_lock(int number)
{
    if (number % 2 == 0) {
        shmem_set_lock(&lock);
    }
    while (number % 2 == 1 && shmem_test_lock(&lock) != 0) {
    }
    shmem_long_p(&total, shmem_long_g(&total, 0) + 1, 0);
    shmem_clear_lock(&lock);
}

/* The teams have the same PEs, and their threads come in another order on each. */
static void reduce_in_own_team(int number)
{
    for (long round = 0; round < 3; round++) {
        sleep_microseconds(1 + 20L * ((number + me) % THREADS));
        values[number] = 10L * number + round;
        shmem_team_sync(teams[number]);
        shmem_long_sum_reduce(teams[number], &sums[number], &values[number], 1);
        CHECK(sums[number] == pes * (10L * number + round));
    }
}

static void quiet_among_puts(int number)
{
    if (number == 0) {
        sleep_microseconds(50);
        shmem_quiet();
        is_over = true;
    }
    while (!is_over) {
        shmem_long_p(&values[number], 0, right);
    }
}

/* Whichever of the two waits keeps the lock, MPI's device must be polled. */
static void wait_in_both_libraries(int number)
{
    sleep_microseconds(1 + 50L * ((number + me) % 3));
    if (number == 0) {
        MPI_Recv(NULL, 0, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
        shmem_long_p(&flags[0], 2, right);
    } else if (number == 1) {
        shmem_long_wait_until(&flags[0], SHMEM_CMP_EQ, 2);
    } else {
        sleep_microseconds(300);
        MPI_Send(NULL, 0, MPI_INT, right, 0, WORLD);
    }
}

static void split_own_team(int number)
{
    shmem_team_t team = SHMEM_TEAM_INVALID;
    sleep_microseconds(me == 0 ? 1 : 100);
    shmem_team_split_strided(teams[number], 0, 1, pes, NULL, 0, &team);
}

static void deadlock(int number)
{
    if (number == 0) {
        shmem_long_wait_until(&flags[0], SHMEM_CMP_EQ, 1);
    } else if (me == 0) {
        shmem_barrier_all();
    }
}

static void time_gets(int number)
{
    double start = MPI_Wtime();
    for (int round = 0; round < 100; round++) {
        shmem_long_g(&values[number], right);
    }
    orrery_metric("get", (MPI_Wtime() - start) / 100, "s", ORRERY_MAX);
}

static void test_all(void)
{
    run_in_threads(2, wait_for_sibling);
    run_in_threads(2, put_during_barrier);
    run_in_threads(THREADS, use_own_context);
    run_in_threads(THREADS, add_under_lock);
    shmem_barrier_all();
    CHECK(counter == (long)THREADS * ROUNDS && shmem_long_g(&total, 0) == (long)THREADS * pes);
    run_in_threads(THREADS, reduce_in_own_team);
    shmem_barrier_all();
    is_over = false;
    run_in_threads(2, quiet_among_puts);
    shmem_barrier_all();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0});
    run_in_threads(3, wait_in_both_libraries);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "all";
    int level = 0;
    CHECK(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level) == 0 && level == SHMEM_THREAD_MULTIPLE);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    left = (me + pes - 1) % pes;
    right = (me + 1) % pes;
    for (int i = 0; i < THREADS; i++) {
        shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &teams[i]);
    }
    if (strcmp(name, "splits") == 0) {
        run_in_threads(2, split_own_team);
    } else if (strcmp(name, "deadlock") == 0) {
        run_in_threads(2, deadlock);
    } else if (strcmp(name, "gets") == 0) {
        run_in_threads(THREADS, time_gets);
    } else {
        test_all();
    }
    shmem_finalize();
    return 0;
}
