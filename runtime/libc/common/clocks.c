#include "runtime/libc/common/clocks.h"

#include "runtime/libc/common/replace.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Every run starts at midnight UTC on 1 January 2000, so that it can be repeated. */
#define EPOCH 946684800
#define MICROSECONDS 1000000
#define NANOSECONDS 1000000000L

time_t clocks_start_of(clockid_t clock_id)
{
    return clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE || clock_id == CLOCK_TAI
               ? EPOCH
               : 0;
}

EXPORT int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    FIND_REAL(clock_gettime);
    if (!clocks_are_emulated()) {
        return real(clock_id, tp);
    }
    long long now = llround(clocks_read(clock_id) * NANOSECONDS);
    *tp = (struct timespec){clocks_start_of(clock_id) + now / NANOSECONDS, now % NANOSECONDS};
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
    return clocks_are_emulated() ? (clock_t)(clocks_read(CLOCK_PROCESS_CPUTIME_ID) * CLOCKS_PER_SEC)
                                 : real();
}

/* Fortran's CPU_TIME reads this. */
EXPORT int getrusage(__rusage_who_t who, struct rusage *usage)
{
    FIND_REAL(getrusage);
    struct rusage own = {0}; /* the kernel cannot write to memory that CAPE is watching */
    int outcome = real(who, &own);
    *usage = own;
    if (outcome == 0 && who != RUSAGE_CHILDREN && clocks_are_emulated()) {
        clock_t now = clock();
        usage->ru_utime = (struct timeval){now / CLOCKS_PER_SEC, now % CLOCKS_PER_SEC};
        usage->ru_stime = (struct timeval){0, 0};
    }
    return outcome;
}

EXPORT int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                           struct timespec *rem)
{
    FIND_REAL(clock_nanosleep);
    if (!clocks_are_emulated()) {
        return real(clock_id, flags, req, rem);
    }
    if (req->tv_sec < 0 || req->tv_nsec < 0 || req->tv_nsec >= NANOSECONDS) {
        return EINVAL;
    }
    bool is_absolute = (flags & TIMER_ABSTIME) != 0;
    double seconds = (double)(req->tv_sec - (is_absolute ? clocks_start_of(clock_id) : 0)) +
                     (double)req->tv_nsec / NANOSECONDS;
    clocks_sleep(seconds, is_absolute);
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
    return nanosleep(&(struct timespec){useconds / MICROSECONDS, useconds % MICROSECONDS * 1000L},
                     NULL);
}

EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec left = {seconds, 0};
    return nanosleep(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}
