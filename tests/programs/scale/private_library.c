#include "private_library.h"

int library_numbers[2];
_Thread_local int library_per_thread = 9;
static int count;

__attribute__((constructor)) static void start(void)
{
    count += 100;
}

int library_count(void)
{
    return ++count;
}
