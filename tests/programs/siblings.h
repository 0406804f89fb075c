/* For programs whose ranks have threads. */
#pragma once

#include "../../smpi_apps/conformance/check.h"

#include <pthread.h>
#include <time.h>

enum {
    THREADS = 4
};

typedef struct sibling {
    pthread_t thread;
    void (*run)(int number);
    int number;
} sibling_t;

static inline void *sibling_run(void *sibling)
{
    ((sibling_t *)sibling)->run(((sibling_t *)sibling)->number);
    return NULL;
}

/* The caller is number 0. */
static inline void run_in_threads(int count, void (*run)(int number))
{
    sibling_t siblings[THREADS];
    for (int i = 1; i < count; i++) {
        siblings[i] = (sibling_t){.run = run, .number = i};
        CHECK(pthread_create(&siblings[i].thread, NULL, sibling_run, &siblings[i]) == 0);
    }
    run(0);
    for (int i = 1; i < count; i++) {
        pthread_join(siblings[i].thread, NULL);
    }
}

static inline void sleep_microseconds(long count)
{
    nanosleep(&(struct timespec){0, count * 1000}, NULL);
}
