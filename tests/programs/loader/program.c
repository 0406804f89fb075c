/* One of each thing that a loader must relocate or keep private. */
#include "library.h"

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#define CHECK(condition)                                                                           \
    if (!(condition))                                                                              \
    return __LINE__

#ifndef ALIGNMENT
#define ALIGNMENT 8
#endif

#define TEN(x) x, x, x, x, x, x, x, x, x, x

int *ended;
static _Alignas(ALIGNMENT) int numbers[4] = {1, 2, 3, 4};
static int *volatile pointers[] = {TEN(TEN(&numbers[2]))}; /* more than one RELR bitmap */
static int *volatile in_library = &library_numbers[1];
static char zeros[1 << 18];
static _Thread_local int *volatile per_thread_pointer = &numbers[1];
static _Thread_local _Alignas(32) volatile double per_thread;
static pthread_key_t key;
static int count_at_start, resolutions;

static int *find_numbers(void)
{
    return numbers;
}

__attribute__((used)) static int *(*choose(void))(void)
{
    resolutions++;
    return find_numbers;
}

static int *chosen(void) __attribute__((ifunc("choose")));

__attribute__((constructor)) static void start(void)
{
    count_at_start = library_count();
    pthread_key_create(&key, NULL);
}

__attribute__((destructor)) static void end(void)
{
    *ended = numbers[2];
}

int check_fresh_thread(int given)
{
    double value = given;
    per_thread += 2 * value; /* a TLS descriptor must keep the register that holds this */
    CHECK(per_thread == 2 * value && (uintptr_t)&per_thread % 32 == 0);
    CHECK(per_thread_pointer == &numbers[1] && library_per_thread == 9);
    CHECK(pthread_getspecific(key) == NULL && pthread_setspecific(key, numbers) == 0);
    library_per_thread = (int)value;
    return 0;
}

int check_fresh(int value)
{
    CHECK(count_at_start == 101 && library_count() == 102);
    CHECK(numbers[2] == 3 && *in_library == 6 && zeros[sizeof zeros - 1] == 0);
    CHECK(resolutions == 1 && chosen() == numbers);
    CHECK((uintptr_t)(pointers[0] - 2) % ALIGNMENT == 0);
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        CHECK(pointers[i] == &numbers[2]);
    }
    *pointers[0] = *in_library = value;
    zeros[sizeof zeros - 1] = 1;
    return check_fresh_thread(value);
}

int check_written(int value)
{
    CHECK(numbers[2] == value && library_numbers[1] == value && library_count() == 103);
    CHECK(per_thread == 2 * value && library_per_thread == value);
    CHECK(pthread_getspecific(key) == numbers);
    return 0;
}
