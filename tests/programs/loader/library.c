/* A library for the loader's unit test, which builds it in many ways. */
#include "library.h"

int library_numbers[2] = {5, 6};
_Thread_local int library_per_thread = 9;
static int count;

__attribute__((constructor)) static void start(void)
{
    count += 100;
}

static int count_up(void)
{
    return ++count;
}

__attribute__((used)) static int (*choose_count(void))(void)
{
    return count_up;
}

int library_count(void) __attribute__((ifunc("choose_count")));
