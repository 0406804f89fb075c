/* What Adlib needs from the emulator. The rest of it uses only MPI, through device.h, so that the
 * built-in programs' twins can link it with smpi/runtime.c instead. */
#pragma once

#include "models/libraries/adlib/include/adlib.h"

#include <glib.h>

/* One rank's state; NULL until adlib_init. */
struct adlib_state **runtime_state(void);

/* In between, the program's code is not running, and MPI's errors and waits bear this name. */
void runtime_enter(const char *call);
void runtime_leave(void);

G_NORETURN void runtime_fail(const char *message);

double runtime_clock(void);

/* Zeroed memory for the program's elements; NULL if there is not that much. */
void *runtime_allocate(size_t count, size_t size);
void runtime_free(void *memory);

/* To the program's own standard output. */
void runtime_print(const char *text);

typedef enum cost {
    COST_BUILD,   /* of each schedule */
    COST_BLOCK,   /* of each pair of blocks that building compares, and each block that it lists */
    COST_REQUEST, /* of each subscripted element, at both ends, as a schedule is built */
    COST_EXECUTE, /* of each execution */
    COST_MESSAGE  /* at each end */
} cost_t;

void runtime_charge(cost_t cost, long count);

/* For copying elements into or out of a buffer, and for combining them. */
void runtime_charge_packing(long elements, size_t bytes);
void runtime_charge_arithmetic(long elements, size_t bytes);

/* Whether MPI may be given an array's own memory, if a message is contiguous in it. */
bool runtime_sends_in_place(void);
