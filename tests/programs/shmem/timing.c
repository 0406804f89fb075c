/* Times for shmem_test.c to compare with closed forms, and what happens between calls. */
#include "suite.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static long words[1000];
static long sync_words[SHMEM_SYNC_SIZE];
static volatile long flag;

double start_together(void)
{
    shmem_quiet();
    shmemx_malloc_untimed(0);
    return shmemx_wtime();
}

/* Reports the time of the slowest PE. */
#define TIME(name, who, statement)                                                                 \
    do {                                                                                           \
        double start = start_together();                                                           \
        if (who) {                                                                                 \
            statement;                                                                             \
        }                                                                                          \
        orrery_metric(name, shmemx_wtime() - start, "s", ORRERY_MAX);                              \
    } while (0)

/* The long transfers go to PE 1, and the short ones beside them to PE 2. */
static void time_posted_operations(void)
{
    static uint64_t signal;
    static long fetched[1000];
    shmem_ctx_t ctx = SHMEM_CTX_INVALID;
    shmem_ctx_create(0, &ctx);
    TIME("put_nbi", me == 0, shmem_put_nbi(words, words, 1000, 1));
    TIME("overlap", me == 0, (shmem_put_nbi(words, words, 1000, 1), usleep(10), shmem_quiet()));
    TIME("own_quiet", me == 0,
         (shmem_p(ctx, words, 1, 2), shmem_put_nbi(words, words, 1000, 1), shmem_ctx_quiet(ctx)));
    TIME("other_quiet", me == 0, (shmem_put_nbi(ctx, words, words, 1000, 1), shmem_quiet()));
    shmem_ctx_quiet(ctx);
    TIME("destroy", me == 0, (shmem_p(ctx, words, 1, 1), shmem_ctx_destroy(ctx)));
    TIME("passing_get", me == 0, (shmem_get_nbi(fetched, words, 1000, 1), shmem_g(words, 2)));
    TIME("fadd_nbi", me == 0, {
        for (int i = 0; i < 10; i++) {
            shmem_atomic_fetch_add_nbi(&fetched[i], words, 1, 1);
        }
        shmem_quiet();
    });
    TIME("signal", me < 2,
         me == 0 ? shmem_put_signal(words, words, 5, &signal, 1, SHMEM_SIGNAL_SET, 1)
                 : (void)shmem_signal_wait_until(&signal, SHMEM_CMP_EQ, 1));
}

static void time_teams(void)
{
    shmem_team_t team = SHMEM_TEAM_INVALID;
    TIME("split", true, shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, NULL, 0, &team));
    TIME("team_sync", me % 2 == 0, shmem_team_sync(team));
    TIME("sync", true, (shmem_p(words, 1, right), shmem_sync_all()));
    TIME("alltoall", true, shmem_alltoall(SHMEM_TEAM_WORLD, words, &words[pes], 1));
}

void time_operations(void)
{
    static long lock;
    long *signal = (long *)&flag;
    TIME("put", me == 0, shmem_long_p(words, 1, 1));
    TIME("seen", me < 2, me == 0 ? shmem_long_p(signal, 1, 1) : shmem_long_wait(&flag, 0));
    TIME("seen_before", me == 1, shmem_long_wait(&flag, 0));
    TIME("quiet", me == 0, (shmem_long_p(words, 1, 1), shmem_quiet()));
    TIME("long_quiet", me == 0, (shmem_long_put(words, words, 1000, 1), shmem_quiet()));
    TIME("fence", me == 0, (shmem_long_p(words, 1, 1), shmem_fence()));
    TIME("get", me == 0, shmem_long_g(words, 1));
    TIME("long_get", me == 0, shmem_long_get(words, words, 1000, 1));
    TIME("iput", me == 0, (shmem_long_iput(words, words, 2, 2, 10, 1), shmem_quiet()));
    TIME("iget", me == 0, shmem_long_iget(words, words, 2, 2, 10, 1));
    TIME("fadd", me == 0, shmem_long_fadd(words, 1, 1));
    TIME("add", me == 0, (shmem_long_add(words, 1, 1), shmem_quiet()));
    TIME("own", me == 0, shmem_long_p(words, 1, 0));
    TIME("lock", me == 1, (shmem_set_lock(&lock), shmem_clear_lock(&lock)));
    TIME("barrier", true, shmem_barrier_all());
    TIME("broadcast", true, shmem_broadcast64(words, words, 1, 0, 0, 0, pes, sync_words));
    time_posted_operations();
    time_teams();
}

/* For CPUs of 1 Gflop/s and puts that take 2 us. PE 1 only computes. */
void test_arrival(void)
{
    words[0] = me;
    double start = start_together();
    if (me == 0) {
        orrery_compute(10e3, 0);
        shmem_long_p((long *)&flag, 1, 1);
        orrery_compute(10e3, 0);
        CHECK(shmem_long_swap(words, 7, 1) == 1 && shmemx_wtime() - start < 25e-6);
    } else {
        orrery_compute(11.8e3, 0);
        CHECK(flag == 0);
        orrery_compute(0.4e3, 0);
        CHECK(flag == 1 && words[0] == 1);
        orrery_compute(1e6, 0);
        CHECK(words[0] == 7);
        start = shmemx_wtime();
        shmem_test_any(words, 1000, NULL, SHMEM_CMP_LT, 0); /* an operation for each */
        double seconds = shmemx_wtime() - start;
        CHECK(seconds >= 1e-6 && seconds < 1.5e-6);
    }
}

/* PE 0 sets PE 1's flag after that long. Reports how much later PE 1 stops spinning. */
static void time_spin(const char *name, unsigned microseconds, void (*body)(void))
{
    flag = 0;
    double start = start_together();
    if (me == 0) {
        usleep(microseconds);
        errno = ERANGE;
        shmem_long_p((long *)&flag, 1, 1);
    } else if (me == 1) {
        *(volatile int *)&errno = EDOM;
        while (flag == 0) {
            if (body != NULL) {
                body();
            }
        }
        CHECK(body != NULL || errno == EDOM);
        orrery_metric(name, shmemx_wtime() - start - 1e-6 * microseconds, "s", ORRERY_MAX);
    }
}

static void ask_who(void)
{
    shmem_my_pe();
}

static void compute_long(void)
{
    for (volatile long i = 0; i < 500000; i++) {
    }
}

/* PE 0 polls PE 2, for news from PE 1, which is busy and makes no call. */
static void poll_for_a_busy_pe(void)
{
    start_together();
    if (me == 1) {
        compute_long();
        shmem_long_p(words, 1, 2);
    }
    while (me == 0 && shmem_long_g(words, 2) == 0) {
    }
}

static void compute_in_a_child(void)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        compute_long();
        _exit(7);
    }
    CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
}

void test_spins(void)
{
    time_spin("short", 1, NULL);
    time_spin("long", 1000, NULL);
    time_spin("asking", 100, ask_who);
    time_spin("flushing", 100, shmem_udcflush);
    poll_for_a_busy_pe();
    if (me == 0) {
        compute_in_a_child();
    }
}
