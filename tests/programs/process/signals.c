/* Signals, and the timers that send them. */
#include "suite.h"

#include <execinfo.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

enum {
    PAGE_BYTES = 4096
};

static volatile sig_atomic_t taken, last_number;
static sigjmp_buf before_fault;

static void count(int number)
{
    taken++;
    last_number = number;
}

static void open_page(int number, siginfo_t *info, void *context)
{
    (void)context;
    count(number);
    mprotect(info->si_addr, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

static void jump_back(int number)
{
    siglongjmp(before_fault, number);
}

static void *frames[32];
static int frame_count;

static void note_frames(int number)
{
    (void)number;
    frame_count = backtrace(frames, LENGTH(frames)); /* NOLINT(*-signal-handler,cert-sig30-c) */
}

static void handle(int number, void (*handler)(int))
{
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
}

__attribute__((noinline)) static void trace_back_from_a_handler(void)
{
    int found = 0;
    handle(SIGUSR2, note_frames);
    raise(SIGUSR2);
    handle(SIGUSR2, SIG_DFL);
    for (int i = 0; i < frame_count; i++) {
        found += frames[i] == __builtin_return_address(0);
    }
    CHECK(found == 1);
}

/* Even ranks mend the fault, and odd ones leave the place. */
static void handle_faults(void)
{
    volatile char *page = mmap(NULL, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction mending = {.sa_sigaction = open_page, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGSEGV,
                    rank % 2 == 0 ? &mending : &(struct sigaction){.sa_handler = jump_back},
                    NULL) == 0);
    meet();
    if (sigsetjmp(before_fault, true) == 0) {
        *page = 1;
        CHECK(rank % 2 == 0 && last_number == SIGSEGV && *page == 1);
    }
    handle(SIGSEGV, SIG_DFL);
}

void test_signals(void)
{
    trace_back_from_a_handler();
    int ids[4];
    int ends[2];
    sigset_t set;
    taken = 0;
    handle(SIGUSR1, rank == 1 ? SIG_IGN : count);
    MPI_Allgather(&(int){getpid()}, 1, MPI_INT, ids, 1, MPI_INT, WORLD);
    CHECK(raise(SIGUSR1) == 0 && taken == (rank != 1));
    meet();
    CHECK(rank != 0 || (kill(ids[1], SIGUSR1) == 0 && kill(ids[2], SIGUSR1) == 0));
    meet();
    CHECK(taken == (rank != 1) + (rank == 2));

    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR2) == 0);
    CHECK(sigwaitinfo(&set, NULL) == SIGUSR2);

    handle(SIGPIPE, rank == 0 ? SIG_IGN : count);
    taken = 0;
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK(rank == 3 || (write(ends[1], "", 1) < 0 && errno == EPIPE));
    meet();
    CHECK(taken == (rank == 1 || rank == 2));
    handle_faults();
}

void test_timers(void)
{
    handle(SIGALRM, count);
    double start = MPI_Wtime();
    alarm(1 + (unsigned)rank);
    CHECK(sleep(10) == 8 - (unsigned)rank || errno == EINTR);
    CHECK_TOOK(start, 1 + rank);

    start = MPI_Wtime();
    taken = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{2, 0}, {1, 0}}, NULL);
    while (taken < 3) {
    }
    CHECK_TOOK(start, 5);
    CHECK(alarm(0) == 2);

    timer_t timer;
    start = MPI_Wtime();
    CHECK(timer_create(CLOCK_REALTIME, NULL, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {3, 0}}, NULL) == 0);
    CHECK(pause() < 0 && timer_delete(timer) == 0);
    CHECK_TOOK(start, 3);
}
