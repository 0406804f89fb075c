/* Clocks and sleeps, in emulated time. */
#include "runner/launcher/shims.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Every run starts at midnight UTC on 1 January 2000, so that it can be repeated. */
#define EPOCH 946684800
#define NANOSECONDS 1000000000L

static double read_clock(void)
{
    cpu_pause();
    double now = cpu_read_clock();
    cpu_resume(true);
    return now;
}

static time_t start_of(clockid_t clock_id)
{
    return clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE || clock_id == CLOCK_TAI
               ? EPOCH
               : 0;
}

/* A rank polls while it waits, so its CPU time is its elapsed time. */
EXPORT int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    FIND_REAL(clock_gettime);
    if (shims_caller() == NULL) {
        return real(clock_id, tp);
    }
    long long now = llround(read_clock() * NANOSECONDS);
    *tp = (struct timespec){start_of(clock_id) + now / NANOSECONDS, now % NANOSECONDS};
    return 0;
}

EXPORT int timespec_get(struct timespec *ts, int base)
{
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, ts) == 0 ? base : 0;
}

/* The header says that `tv` is never null, but programs pass null to read the time zone. */
EXPORT int gettimeofday(struct timeval *tv, void *tz)
{
    struct timeval *volatile result = tv;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result != NULL) {
        *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    }
    if (tz != NULL) {
        *(struct timezone *)tz = (struct timezone){0, 0};
    }
    return 0;
}

EXPORT time_t time(time_t *timer)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (timer != NULL) {
        *timer = now.tv_sec;
    }
    return now.tv_sec;
}

EXPORT clock_t clock(void)
{
    FIND_REAL(clock);
    return shims_caller() != NULL ? (clock_t)(read_clock() * CLOCKS_PER_SEC) : real();
}

/* Fortran's CPU_TIME reads this. */
EXPORT int getrusage(__rusage_who_t who, struct rusage *usage)
{
    FIND_REAL(getrusage);
    int outcome = real(who, usage);
    if (outcome == 0 && who != RUSAGE_CHILDREN && shims_caller() != NULL) {
        clock_t now = clock();
        usage->ru_utime = (struct timeval){now / CLOCKS_PER_SEC, now % CLOCKS_PER_SEC};
        usage->ru_stime = (struct timeval){0, 0};
    }
    return outcome;
}

/* Others run meanwhile, since a program may sleep to wait for one of their files. */
EXPORT int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                           struct timespec *rem)
{
    FIND_REAL(clock_nanosleep);
    if (shims_caller() == NULL) {
        return real(clock_id, flags, req, rem);
    }
    if (req->tv_sec < 0 || req->tv_nsec < 0 || req->tv_nsec >= NANOSECONDS) {
        return EINVAL;
    }
    bool is_absolute = (flags & TIMER_ABSTIME) != 0;
    double seconds = (double)(req->tv_sec - (is_absolute ? start_of(clock_id) : 0)) +
                     (double)req->tv_nsec / NANOSECONDS;
    cpu_pause();
    process_advance(is_absolute ? MAX(0, seconds - process_self->clock) : seconds);
    process_sync();
    cpu_resume(true);
    return 0;
}

EXPORT int nanosleep(const struct timespec *requested_time, struct timespec *remaining)
{
    int problem = clock_nanosleep(CLOCK_MONOTONIC, 0, requested_time, remaining);
    errno = problem != 0 ? problem : errno;
    return problem != 0 ? -1 : 0;
}

EXPORT int usleep(useconds_t useconds)
{
    return nanosleep(
        &(struct timespec){useconds / G_USEC_PER_SEC, useconds % G_USEC_PER_SEC * 1000L}, NULL);
}

EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec left = {seconds, 0};
    return nanosleep(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}
