/* Children that work beside their rank, in the host's time. */
#include "suite.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

enum {
    OUTPUT_BYTES = 200000 /* more than a pipe holds */
};

static _Thread_local int own = 42;

static void *give_own(void *result)
{
    *(int *)result = own;
    return NULL;
}

static int status_of(pid_t child)
{
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void start_a_thread_in_a_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        pthread_t thread;
        int result = 0;
        own = 1;
        pthread_create(&thread, NULL, give_own, &result);
        pthread_join(thread, NULL);
        _exit(result + own);
    }
    CHECK(status_of(child) == 43);
}

/* Neither a time-out nor a count of sleeps may run out before the child has had that long. */
static void wait_with_time_outs(void)
{
    sem_t *both =
        mmap(NULL, 2 * sizeof *both, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(sem_init(&both[0], 1, 0) == 0 && sem_init(&both[1], 1, 0) == 0);
    pid_t child = fork();
    if (child == 0) {
        usleep(50000);
        sem_post(&both[0]);
        sem_wait(&both[1]);
        _exit(usleep(50000));
    }
    CHECK(sem_timedwait(&both[0], &(struct timespec){time(NULL) + 30, 0}) == 0);
    usleep(10000);
    sem_post(&both[1]);
    int sleeps = 0;
    while (waitpid(child, NULL, WNOHANG) == 0 && sleeps++ < 300) {
        usleep(100000);
    }
    CHECK(sleeps < 300);
}

static void *drain(void *end)
{
    static char bytes[OUTPUT_BYTES];
    long all = 0;
    for (long count = 0; (count = read(*(int *)end, bytes, sizeof bytes)) > 0;) {
        all += count;
    }
    CHECK(all == OUTPUT_BYTES);
    return NULL;
}

static void wait_while_a_thread_reads(void)
{
    static const char bytes[OUTPUT_BYTES];
    int ends[2];
    pthread_t thread;
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        _exit(write(ends[1], bytes, sizeof bytes) != sizeof bytes);
    }
    CHECK(close(ends[1]) == 0 && pthread_create(&thread, NULL, drain, ends) == 0);
    CHECK(status_of(child) == 0 && pthread_join(thread, NULL) == 0);
}

/* Each rank has the semaphore at an address of its own. */
static void wake_other_ranks(void)
{
    int file = open("semaphore", O_CREAT | O_RDWR, 0600);
    CHECK(ftruncate(file, sizeof(sem_t)) == 0);
    sem_t *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    CHECK(rank > 0 || sem_init(shared, 1, 0) == 0);
    meet();
    double start = MPI_Wtime();
    CHECK((rank == 0 ? usleep(200000) : sem_wait(shared)) == 0 && sem_post(shared) == 0);
    CHECK_TOOK(start, 0.2);
}

void test_helpers(void)
{
    wake_other_ranks();
    if (rank == 0) {
        start_a_thread_in_a_child();
        wait_with_time_outs();
        wait_while_a_thread_reads();
    }
}
