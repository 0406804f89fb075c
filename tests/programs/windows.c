/* windows own|shared CASE: one-sided calls whose times have closed forms. */
#include "../../smpi_apps/conformance/check.h"

#include <sched.h>
#include <time.h>

enum {
    LONG_BYTES = 100000
};

static int rank, ranks;
static MPI_Win window;
static char data[LONG_BYTES];

static void sleep_until(double time)
{
    nanosleep(&(struct timespec){0, (long)((time - MPI_Wtime()) * 1e9 + 0.5)}, NULL);
}

/* Reports the time since `start`, and returns the time now. */
static double report(const char *name, double start)
{
    double now = MPI_Wtime();
    orrery_metric(name, now - start, "s", ORRERY_MAX);
    return now;
}

static double flushed(const char *name, double start)
{
    MPI_Win_flush(1, window);
    return report(name, start);
}

static void time_each_access(void)
{
    long old = 0;
    double time = MPI_Wtime();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    time = report("lock", time);
    MPI_Put(data, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window);
    time = flushed("put", time);
    MPI_Get(data, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window);
    time = flushed("get", time);
    MPI_Fetch_and_op(data, &old, MPI_LONG, 1, 0, MPI_SUM, window);
    time = flushed("atomic", time);
    MPI_Put(data, LONG_BYTES, MPI_BYTE, 1, 0, LONG_BYTES, MPI_BYTE, window);
    time = flushed("long_put", time);
    MPI_Get(data, LONG_BYTES, MPI_BYTE, 1, 0, LONG_BYTES, MPI_BYTE, window);
    time = flushed("long_get", time);
    MPI_Accumulate(data, LONG_BYTES, MPI_BYTE, 1, 0, LONG_BYTES, MPI_BYTE, MPI_BOR, window);
    time = flushed("long_update", time);
    MPI_Win_unlock(1, window);
    report("unlock", time);
}

/* Neither loop may be taken for a spin, though the second keeps its count in memory. */
static void compute(void)
{
    double sum = 1;
    double start = MPI_Wtime();
    for (int i = 0; i < 200000; i++) {
        sum = sum * 0.5 + 1;
    }
    for (volatile int i = 0; i < 200000; i++) {
    }
    report("away", start);
    CHECK(sum == 2);
}

/* The target stays outside MPI from 1 ms on: until 6 ms, or while it computes. */
static void passive(bool computes)
{
    sleep_until(1e-3);
    if (rank == 0) {
        time_each_access();
    } else if (computes) {
        compute();
    } else {
        sleep_until(6e-3);
    }
}

/* Rank 2 has left MPI with a put of rank 0's waiting. That must not hold up rank 1's. */
static void bystander(void)
{
    MPI_Win_lock_all(0, window);
    sleep_until(rank == 2 ? 6e-3 : 1e-3);
    if (rank == 0) {
        double start = MPI_Wtime();
        MPI_Put(data, LONG_BYTES, MPI_BYTE, 2, 0, LONG_BYTES, MPI_BYTE, window);
        MPI_Put(data, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window);
        flushed("put", start);
    }
    MPI_Win_unlock_all(window);
}

/* Rank 0 sets rank 1's flags at 1 to 4 ms, and is outside MPI between. */
static void spins(volatile long *flags, bool stores)
{
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    for (int i = 0; i < 4 && rank == 0; i++) {
        sleep_until((i + 1) * 1e-3);
        if (stores) {
            flags[i] = 1;
        } else {
            MPI_Put(&(long){1}, 1, MPI_LONG, 1, i * 8L, 1, MPI_LONG, window);
            MPI_Win_flush_local(1, window);
        }
    }
    if (rank == 1) {
        long rounds = 0;
        while (flags[0] == 0) {
            rounds++;
        }
        report("bare", 1e-3);
        while (flags[1] == 0) {
            MPI_Win_sync(window);
        }
        report("syncing", 2e-3);
        while (flags[2] == 0) {
            MPI_Win_flush_all(window);
        }
        report("flushing", 3e-3);
        while (flags[3] == 0) {
            sched_yield();
        }
        report("yielding", 4e-3);
        orrery_metric("rounds", (double)rounds, "", ORRERY_MAX);
    }
    sleep_until(0.5);
    MPI_Win_unlock_all(window);
}

static void ring(const char *memory)
{
    MPI_Win_lock_all(0, window);
    MPI_Put("x", 1, MPI_CHAR, (rank + 1) % ranks, 0, 1, MPI_CHAR, window);
    MPI_Win_unlock_all(window);
    MPI_Barrier(WORLD);
    CHECK(*memory == 'x');
}

int main(int argc, char **argv)
{
    void *memory = NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    bool is_shared = strcmp(argv[1], "shared") == 0;
    if (is_shared) {
        MPI_Win_allocate_shared(LONG_BYTES, 1, MPI_INFO_NULL, WORLD, &memory, &window);
        MPI_Win_shared_query(window, 1, &(MPI_Aint){0}, &(int){0}, &memory);
    } else {
        MPI_Win_allocate(LONG_BYTES, 1, MPI_INFO_NULL, WORLD, &memory, &window);
    }
    memset(memory, 0, 4 * sizeof(long));
    MPI_Barrier(WORLD);
    if (strcmp(argv[2], "spins") == 0) {
        spins(memory, is_shared);
    } else if (strcmp(argv[2], "bystander") == 0) {
        bystander();
    } else if (strcmp(argv[2], "ring") == 0) {
        ring(memory);
    } else {
        passive(strcmp(argv[2], "computes") == 0);
    }
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
