/* Ways for a program on four PEs to go wrong. Unless all take part, PE 2 is the culprit. */
#include "suite.h"

static long word, lock;
static long sync_words[SHMEM_SYNC_SIZE];
static long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
static const long constant = 1;
static long *const constant_pointer = &word;

#define ON(mistake, statement)                                                                     \
    if (strcmp(name, mistake) == 0) {                                                              \
        statement;                                                                                 \
    }

static void err_alone(const char *name, char *block)
{
    long local = 0;
    ON("pe", shmem_long_p(&word, 1, 4))
    ON("negative-pe", shmem_long_finc(&word, -1))
    ON("stack", shmem_long_put(&local, &word, 1, 0))
    ON("malloc", shmem_getmem(&word, calloc(1, 8), 8, 0))
    ON("null", shmem_long_inc(NULL, 0))
    ON("null-source", shmem_putmem(&word, NULL, 8, 0))
    ON("constant", shmem_long_p((long *)&constant, 1, 0))
    ON("constant-pointer", shmem_putmem((void *)&constant_pointer, &word, 8, 0))
    ON("past-globals", shmem_putmem(&word, block, 100000000, 0))
    ON("past-heap", shmem_getmem(&word, block + 1020, 8, 0))
    ON("past-by-stride", shmem_iput64(block, work, 128, 1, 2, 0))
    ON("stride", shmem_long_iget(&word, &word, 1, 0, 1, 0))
    ON("count", shmem_long_put(&word, &word, (size_t)-1, 0))
    ON("wait", shmem_long_wait(&local, 0))
    ON("comparison", shmem_wait_until(&word, 9, 0))
    ON("set", shmem_barrier(2, 1, 2, sync_words))
    ON("outsider", shmem_barrier(1, 1, 2, sync_words))
    ON("root", shmem_broadcast64(&word, &word, 1, 2, 2, 0, 2, sync_words))
    ON("sync", shmem_fcollect64(work, &word, 1, 0, 0, 4, &local))
    ON("unset-sync",
       shmem_fcollect64(work, &word, 1, 0, 0, 4, memset(sync_words, -1, sizeof sync_words)))
    ON("work", shmem_long_sum_to_all(&word, &word, 1, 0, 0, 4, &local, sync_words))
    ON("nreduce", shmem_long_sum_to_all(&word, &word, -1, 0, 0, 4, work, sync_words))
    ON("unlock", shmem_clear_lock(&lock))
    ON("relock", (shmem_set_lock(&lock), shmem_set_lock(&lock)))
    ON("unset-lock", (shmem_long_p(&lock, -1, 0), shmem_set_lock(&lock)))
    ON("free", shmem_free(block + 1))
    ON("alignment", shmem_align(24, 8))
    ON("exit", shmem_global_exit(99))
    ON("exit-well", shmem_global_exit(0))
    ON("deadlock", shmem_long_wait(&word, 0))
}

static void err_with_handles(const char *name, shmem_team_t team)
{
    static uint64_t signal;
    shmem_ctx_t ctx = SHMEM_CTX_INVALID;
    ON("no-context", shmem_p(ctx, &word, 1, 0))
    shmem_team_create_ctx(team, 0, &ctx);
    ON("team-pe", shmem_p(ctx, &word, 1, 2))
    ON("old-context", (shmem_team_destroy(team), shmem_ctx_quiet(ctx)))
    ON("default-context", shmem_ctx_destroy(SHMEM_CTX_DEFAULT))
    ON("no-team", shmem_sync(SHMEM_TEAM_INVALID))
    ON("old-team", (shmem_team_destroy(team), shmem_sum_reduce(team, &word, &word, 1)))
    ON("world", shmem_team_destroy(SHMEM_TEAM_WORLD))
    ON("sig-op", shmem_put_signal(&word, &word, 1, &signal, 1, 7, 0))
    ON("sig-addr", shmem_put_signal(&word, &word, 1, &(uint64_t){0}, 1, SHMEM_SIGNAL_SET, 0))
    ON("indices", shmem_test_some(work, 2, NULL, NULL, SHMEM_CMP_EQ, 0))
}

void make_mistake(const char *name)
{
    shmem_team_t team = SHMEM_TEAM_INVALID;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, NULL, 0, &team);
    char *block = shmem_malloc(8);
    if (me == 2) {
        orrery_compute(1e6, 0); /* so that it comes last */
        err_alone(name, block);
        err_with_handles(name, team);
    }
    ON("sizes", shmalloc(me == 2 ? 16 : 8))
    ON("alignments", shmem_align(me == 2 ? 64 : 32, 8))
    ON("blocks", shmem_realloc(me == 2 ? block : NULL, 8))
    ON("skipped", me == 2 ? shmem_barrier_all() : (void)shmem_malloc(8))
    ON("skipped", (orrery_compute(me == 2 ? 1e6 : 0, 0), shmem_malloc(8)))
    ON("late", (shmem_finalize(), shmem_quiet()))
}
