/* The node's name, the time, time-outs and entropy, in every way that a program may ask. */
#include "suite.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>

#define FIRST_SECOND 946684800

void test_names(void)
{
    char node[MPI_MAX_PROCESSOR_NAME];
    char text[256] = "";
    struct utsname names;
    MPI_Get_processor_name(node, &(int){0});
    CHECK(count_same(node) == 2);
    CHECK(gethostname(text, sizeof text) == 0 && strcmp(text, node) == 0);
    CHECK(uname(&names) == 0 && strcmp(names.nodename, node) == 0);
    CHECK(strcmp(first_line_of("/proc/sys/kernel/hostname"), node) == 0);
    CHECK(strcmp(first_line_of("/etc/hostname"), node) == 0);
    const char *variable = getenv("HOSTNAME");
    CHECK(variable != NULL && strcmp(variable, node) == 0);
    CHECK(count_same(first_line_of("/proc/sys/kernel/random/boot_id")) == 2);
    snprintf(text, sizeof text, "%ld", gethostid());
    CHECK(count_same(text) == 2);

    ssize_t length = readlink("/proc/self/exe", text, sizeof text - 1);
    text[length > 0 ? length : 0] = '\0';
    CHECK(strcmp(basename(text), "process") == 0);
    CHECK(strtol(first_line_of("/proc/self/stat"), NULL, 10) == getpid());
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Each of these goes on by one in a second. The platform's cores tick 1e9 times in it. */
static void read_clocks(double *readings)
{
    struct timespec time;
    struct timeval day;
    struct rusage usage;
    struct sysinfo figures;
    timespec_get(&time, TIME_UTC);
    *readings++ = seconds_of(time) - FIRST_SECOND;
    syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &time);
    *readings++ = seconds_of(time);
    syscall(SYS_gettimeofday, &day, NULL);
    *readings++ = (double)(day.tv_sec - FIRST_SECOND);
    *readings++ = (double)(syscall(SYS_time, NULL) - FIRST_SECOND);
    *readings++ = (double)times(&(struct tms){0}) / (double)sysconf(_SC_CLK_TCK);
    *readings++ = (double)clock() / CLOCKS_PER_SEC;
    getrusage(RUSAGE_SELF, &usage);
    *readings++ = (double)usage.ru_utime.tv_sec;
    sysinfo(&figures);
    *readings++ = (double)figures.uptime;
    *readings++ = strtod(first_line_of("/proc/uptime"), NULL);
    *readings++ = (double)__builtin_ia32_rdtsc() / 1e9;
    *readings = (double)__builtin_ia32_rdtscp(&(unsigned){0}) / 1e9;
}

void test_clocks(void)
{
    double readings[11];
    sleep(1000);
    read_clocks(readings);
    for (int i = 0; i < LENGTH(readings); i++) {
        CHECK_THAT(readings[i] <= MPI_Wtime() + 0.01 && readings[i] > MPI_Wtime() - 1.01,
                   "clock %d shows %g", i, readings[i]);
    }
}

static struct timespec in_a_minute(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += 60;
    return time;
}

static void time_out_locks(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    sem_t semaphore;
    double start = MPI_Wtime();
    struct timespec end = in_a_minute();
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &end) != ETIMEDOUT) {
    }
    end = in_a_minute();
    CHECK(pthread_mutex_timedlock(&mutex, &end) == ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    end = in_a_minute();
    sem_init(&semaphore, false, 0);
    CHECK(sem_timedwait(&semaphore, &end) < 0 && errno == ETIMEDOUT);
    CHECK_TOOK(start, 180);
}

void test_timeouts(void)
{
    int ends[2];
    fd_set set;
    sigset_t none;
    uint64_t expiries = 0;
    double start = MPI_Wtime();
    CHECK(pipe(ends) == 0);
    CHECK(poll(NULL, 0, 60000) == 0 && poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 60000) == 0);
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    CHECK(select(ends[0] + 1, &set, NULL, NULL, &(struct timeval){60, 0}) == 0);
    CHECK(!FD_ISSET(ends[0], &set));
    sigemptyset(&none);
    CHECK(sigtimedwait(&none, NULL, &(struct timespec){60, 0}) < 0 && errno == EAGAIN);
    CHECK_TOOK(start, 240);

    int instance = epoll_create1(0);
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    struct epoll_event event = {EPOLLIN, {.fd = timer}};
    CHECK(epoll_ctl(instance, EPOLL_CTL_ADD, timer, &event) == 0);
    CHECK(timerfd_settime(timer, 0, &(struct itimerspec){.it_value = {90, 0}}, NULL) == 0);
    CHECK(epoll_wait(instance, &event, 1, 60000) == 0 && epoll_wait(instance, &event, 1, -1) == 1);
    CHECK(read(timer, &expiries, sizeof expiries) == sizeof expiries && expiries == 1);
    CHECK_TOOK(start, 330);
    time_out_locks();
}

/* Each line differs from rank to rank. */
void print_entropy(void)
{
    uint64_t words[4] = {(uint64_t)getpid()};
    int file = open("/dev/urandom", O_RDONLY);
    CHECK(read(file, &words[1], sizeof *words) == sizeof *words);
    CHECK(getrandom(&words[2], sizeof *words, 0) == sizeof *words);
    CHECK(getentropy(&words[3], sizeof *words) == 0);
    for (int i = 0; i < LENGTH(words); i++) {
        printf("%lu\n", words[i]);
    }
    printf("%u\n%s\n", arc4random(), first_line_of("/proc/sys/kernel/random/uuid"));
}
