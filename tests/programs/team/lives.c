/* What a thread has to itself, and the ways in which it ends. */
#include "suite.h"

#include <errno.h>
#include <fenv.h>
#include <poll.h>
#include <signal.h>
#include <threads.h>

static int seven = 7;
static _Thread_local int *volatile pointer = &seven;
static _Thread_local char large[100000];
static _Thread_local volatile sig_atomic_t has_taken_signal;
static pthread_key_t key;
static int cleaned;

static void clean(void *count)
{
    ++*(int *)count;
}

static void *use_own_variables(void *unused)
{
    CHECK(pointer == &seven && large[sizeof large - 1] == 0 && pthread_getspecific(key) == NULL);
    CHECK(fegetround() == FE_UPWARD && gettid() != getpid());
    pointer = NULL;
    large[sizeof large - 1] = 1;
    pthread_setspecific(key, &cleaned);
    errno = EDOM;
    sleep(1);
    CHECK(pointer == NULL && errno == EDOM);
    pthread_exit(&seven);
    return unused;
}

static void *sleep_long(void *unused)
{
    pthread_cleanup_push(clean, &cleaned);
    sleep(1000);
    pthread_cleanup_pop(false);
    return unused;
}

static void note_signal(int number)
{
    has_taken_signal = number;
}

static void *await_signal(void *unused)
{
    CHECK(poll(NULL, 0, -1) < 0 && has_taken_signal == SIGUSR1);
    return unused;
}

/* It is more than a pipe holds. */
static void *write_much(void *end)
{
    static char bytes[1 << 18];
    CHECK(write(*(int *)end, bytes, sizeof bytes) == sizeof bytes && close(*(int *)end) == 0);
    return NULL;
}

static void read_from_sibling(void)
{
    char bytes[10000];
    int ends[2];
    long total = 0;
    CHECK(pipe(ends) == 0);
    pthread_t thread = start(write_much, &ends[1]);
    for (long count = 0; (count = read(ends[0], bytes, sizeof bytes)) > 0;) {
        total += count;
    }
    join(thread);
    CHECK(total == 1 << 18);
}

static int return_five(void *unused)
{
    (void)unused;
    return 5;
}

void live_and_end(void)
{
    double before = MPI_Wtime();
    pthread_key_create(&key, clean);
    fesetround(FE_UPWARD);
    for (int round = 0; round < 2; round++) { /* the second reuses the stacks */
        pthread_t threads[] = {start(use_own_variables, NULL), start(use_own_variables, NULL)};
        CHECK(join(threads[0]) == &seven && join(threads[1]) == &seven);
    }
    fesetround(FE_TONEAREST);
    CHECK(cleaned == 4 && pointer == &seven);

    pthread_t thread = start(sleep_long, NULL);
    sleep(1);
    CHECK(pthread_cancel(thread) == 0 && join(thread) == PTHREAD_CANCELED && cleaned == 5);
    signal(SIGUSR1, note_signal);
    thread = start(await_signal, NULL);
    sleep(1);
    CHECK(pthread_kill(thread, SIGUSR1) == 0 && join(thread) == NULL && !has_taken_signal);
    read_from_sibling();

    thrd_t plain;
    int result = 0;
    CHECK(thrd_create(&plain, return_five, NULL) == thrd_success);
    CHECK(thrd_join(plain, &result) == thrd_success && result == 5);
    report("elapsed", MPI_Wtime() - before);
    start(sleep_long, NULL); /* which ends with its rank */
}

static void *exit_later(void *unused)
{
    sleep(2);
    if (argument > 0) {
        exit((int)argument);
    }
    return unused;
}

/* Without an argument, the last thread to end does so by returning. */
void exit_from_a_thread(void)
{
    start(exit_later, NULL);
    MPI_Finalize();
    pthread_exit(NULL);
}

static void *recurse(void *depth)
{
    volatile char frame[1000] = {0};
    return argument < 0 ? depth : (char *)recurse((char *)depth + 1) + frame[0];
}

void crash_in_a_thread(void)
{
    if (rank == 1) {
        join(start(recurse, NULL));
    }
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* As many as the argument says, all of which end before the first is joined. */
void start_many(void)
{
    static pthread_t threads[256];
    double before = MPI_Wtime();
    for (int i = 0; i < argument; i++) {
        threads[i] = start(do_nothing, NULL);
    }
    for (int i = 0; i < argument; i++) {
        join(threads[i]);
    }
    report("elapsed", MPI_Wtime() - before);
}
