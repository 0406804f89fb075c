/* Locks and flags that are unlike a runtime's barriers. */
#include "suite.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum {
    SECTIONS = 160
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile int own_flag;

__attribute__((noinline)) static void work_a_little(void)
{
    volatile double value = 1;
    for (int i = 0; i < 2000; i++) {
        value = value * 1.0000001;
    }
}

/* A plain store releases this lock. */
void hold_a_spin_lock(void)
{
    static atomic_flag lock = ATOMIC_FLAG_INIT;
    double before = MPI_Wtime();
#pragma omp parallel for
    for (int i = 0; i < SECTIONS; i++) {
        while (argument > 0 && atomic_flag_test_and_set(&lock)) {
        }
        work_a_little();
        atomic_flag_clear_explicit(&lock, memory_order_release);
    }
    report("elapsed", MPI_Wtime() - before);
}

static void *set_soon(void *flag)
{
    usleep(1000);
    pthread_mutex_lock(&mutex);
    *(volatile int *)flag = 1;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void poll_under_a_mutex(void)
{
    static int flag;
    pthread_t thread = start(set_soon, &flag);
    for (int seen = 0; seen == 0;) {
        pthread_mutex_lock(&mutex);
        seen = flag;
        pthread_mutex_unlock(&mutex);
    }
    join(thread);
}

/* Rank 1 sets it a millisecond later. */
static void spin_on_a_shared_file(void)
{
    FILE *file = fopen("flag", "a+");
    CHECK(file != NULL && ftruncate(fileno(file), 0) == 0);
    MPI_Barrier(WORLD);
    CHECK(ftruncate(fileno(file), sizeof(int)) == 0);
    int *flag = mmap(NULL, sizeof *flag, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    CHECK(flag != MAP_FAILED && fclose(file) == 0);
    double before = MPI_Wtime();
    if (rank == 1) {
        set_soon(flag);
    }
    while (*(volatile int *)flag == 0) {
    }
    report("shared", MPI_Wtime() - before);
}

void wait_for_flags(void)
{
    spin_on_a_shared_file();
    double before = MPI_Wtime();
    pthread_t thread = start(set_soon, (void *)&own_flag);
    while (own_flag == 0) {
    }
    join(thread);
    report("local", MPI_Wtime() - before);
    before = MPI_Wtime();
    poll_under_a_mutex();
    report("polled", MPI_Wtime() - before);
}
