/* Tests and waits on the caller's own symmetric variables. */
#pragma once

#include "models/libraries/shmem/pe.h"

typedef enum watch_kind {
    WATCH_ONE, /* a single variable, and not an array */
    WATCH_ALL,
    WATCH_ANY,
    WATCH_SOME
} watch_kind_t;

typedef struct watch {
    watch_kind_t kind;
    bool blocks;
    bool is_signed, is_vector; /* a vector has a value for each variable */
    int cmp;
    size_t size;
    const volatile void *ivars;
    const void *values;
    size_t count;
    const int *status; /* may be NULL */
    size_t *indices;   /* for WATCH_SOME */
} watch_t;

/* Returns whether all meet the condition; the index of any that does, or SIZE_MAX; or how many. */
size_t waiting_watch(const watch_t *watch);

/* Waits for one integer of `size` bytes. */
void waiting_await(const volatile void *ivar, size_t size, bool is_signed, int cmp,
                   const void *value);

/* For cpu_call_after_code(): ends the waits on the node that the caller's stores have satisfied. */
void waiting_announce_stores(void);
