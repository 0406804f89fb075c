/* A rank's clock, for the C library's clocks and sleeps. */
#include "runtime/libc/common/clocks.h"
#include "runtime/libc/common/replace.h"
#include "runtime/libc/shims.h"

#include <sched.h>

bool clocks_are_emulated(void)
{
    return shims_caller() != NULL;
}

double clocks_read(void)
{
    cpu_pause();
    double now = cpu_read_clock();
    cpu_resume(true);
    return now;
}

/* Others run meanwhile, since a program may sleep to wait for one of their files. */
void clocks_sleep(double seconds, bool is_absolute)
{
    cpu_pause();
    thread_sleep(is_absolute ? MAX(0, seconds - thread_self->clock) : seconds);
    thread_sync();
    cpu_resume(true);
}

EXPORT int sched_yield(void)
{
    FIND_REAL(sched_yield);
    return cpu_yield() ? 0 : real();
}
