/* How threads wait for each other. */
#include "suite.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(64) atomic_int flag;
static _Alignas(64) atomic_long counter;
static _Alignas(64) double ended_at;

static void *take_lock(void *started_at)
{
    *(double *)started_at = MPI_Wtime();
    pthread_mutex_lock(&lock);
    ended_at = MPI_Wtime();
    pthread_mutex_unlock(&lock);
    return NULL;
}

void hand_over_a_lock(void)
{
    double started_at = 0;
    pthread_mutex_lock(&lock);
    double before = MPI_Wtime();
    pthread_t thread = start(take_lock, &started_at);
    work_for(1);
    double released_at = MPI_Wtime();
    pthread_mutex_unlock(&lock);
    join(thread);
    report("start", started_at - before);
    report("wake", ended_at - released_at);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Each is for a flag that has yet to be set. */
static void spin_bare(void)
{
    while (flag == 0) {
    }
}

static void spin_with_pauses(void)
{
    while (flag == 0) {
        __builtin_ia32_pause();
    }
}

static void spin_for_so_many_rounds(void)
{
    for (long round = 0; round < 1000000000 && flag == 0; round++) {
        __builtin_ia32_pause();
    }
}

static void spin_with_fences(void)
{
    while (atomic_load_explicit(&flag, memory_order_relaxed) == 0) {
        atomic_thread_fence(memory_order_seq_cst);
    }
}

static void spin_on_exchanges(void)
{
    while (atomic_exchange(&flag, 0) == 0) {
    }
}

static void spin_yielding(void)
{
    while (flag == 0) {
        sched_yield();
    }
}

static void spin_until_a_time(void)
{
    while (flag == 0 && now() < 1000) {
        __builtin_ia32_pause();
    }
}

static void *run_spin(void *spin)
{
    (*(void (**)(void))spin)();
    ended_at = MPI_Wtime();
    return NULL;
}

/* It ends by itself, after the time of its pauses. */
static void *pause_a_while(void *unused)
{
    double start = MPI_Wtime();
    for (int round = 0; round < 100000 && flag == 0; round++) {
        __builtin_ia32_pause();
    }
    report("pauses", MPI_Wtime() - start);
    return unused;
}

/* The flag is set by a plain store, and much work follows that. */
void end_spins(void)
{
    static struct {
        void (*spin)(void);
        const char *name;
    } spins[] = {{spin_bare, "bare"},
                 {spin_with_pauses, "pausing"},
                 {spin_for_so_many_rounds, "counting"},
                 {spin_with_fences, "fencing"},
                 {spin_on_exchanges, "exchanging"},
                 {spin_yielding, "yielding"},
                 {spin_until_a_time, "timing"}};
    for (int i = 0; i < LENGTH(spins); i++) {
        flag = 0;
        pthread_t thread = start(run_spin, &spins[i].spin);
        usleep(200000);
        double set_at = MPI_Wtime();
        atomic_store_explicit(&flag, 1, memory_order_release);
        for (volatile int round = 0; round < 200000; round++) {
        }
        join(thread);
        report(spins[i].name, ended_at - set_at);
    }
    flag = 0;
    join(start(pause_a_while, NULL));
}

static void *add_many(void *unused)
{
    usleep(1000 - (unsigned)(1e6 * MPI_Wtime()));
    for (int i = 0; i < 1000; i++) {
        counter++;
        work_for(5e-6);
    }
    return unused;
}

/* Each of two threads waits for the line as often as it adds. */
void count_atomically(void)
{
    pthread_t thread = start(add_many, NULL);
    add_many(NULL);
    join(thread);
    report("elapsed", MPI_Wtime() - 1e-3);
    CHECK(counter == 2000);
}

/* A second of work beside a thread that spins, or that yields if there is an argument. */
void crowd_a_core(void)
{
    void (*spin)(void) = argument > 0 ? spin_yielding : spin_with_pauses;
    pthread_t thread = start(run_spin, &spin);
    usleep(1000);
    double before = MPI_Wtime();
    work_for(1);
    report("elapsed", MPI_Wtime() - before);
    flag = 1;
    join(thread);
}

void deadlock(void)
{
    void (*spin)(void) = spin_bare;
    double unused = 0;
    if (rank == 1) {
        pthread_mutex_lock(&lock);
        start(take_lock, &unused);
        join(start(run_spin, &spin));
    }
    MPI_Recv(NULL, 0, MPI_INT, 1, 5, WORLD, MPI_STATUS_IGNORE);
}
