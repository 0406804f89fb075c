/* A rank's Adlib state, and the frame round every call. */
#pragma once

#include "models/libraries/adlib/runtime.h"

typedef struct adlib_state {
    int rank, ranks;
    struct mpj *device; /* NULL after adlib_finalize */
    adlib_group_t active;
    const char *call; /* the one that the program made */
    adlib_times_t times;

    GHashTable *interned; /* of GBytes */
    GHashTable *storages; /* of the arrays that have not been freed, by their numbers */
    size_t storages_made;
    GHashTable *schedules; /* those that have not been freed */
} adlib_state_t;

static inline adlib_state_t *library_self(void)
{
    return *runtime_state();
}

/* Returns whether the program made the call. */
bool library_enter(const char *call);
void library_leave(const bool *is_outermost);

/* The first line of every public function. Macros give their own name. */
#define ADLIB_ENTER_AS(call)                                                                       \
    __attribute__((cleanup(library_leave), unused)) const bool is_outermost = library_enter(call)
#define ADLIB_ENTER() ADLIB_ENTER_AS(__func__)

/* Ends the run, with the rank and the call before the message. */
G_NORETURN void library_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
#define DEMAND(condition, ...) ((condition) ? (void)0 : library_fail(__VA_ARGS__))
#define DEMAND_POINTER(pointer) DEMAND((pointer) != NULL, #pointer " is a null pointer")

/* A lasting copy, the same one for equal bytes, so that values can be compared by address. */
const void *library_intern(const void *bytes, size_t size);
