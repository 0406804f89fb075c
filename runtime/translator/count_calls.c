/* Linked into each program. The linker's --wrap sends its calls of libm and mem* through here. */
#include "models/hardware/core/counter.h"

#include <stddef.h>

/* Assumed: a call's own cost, and what a library moves in one operation. */
#define MEMORY_CALL_OPERATIONS 10
#define MEMORY_BYTES_PER_OPERATION 4

/* The linker fixes the names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
#define WRAP(result, name, parameters, call, operations)                                           \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters                                                                \
    {                                                                                              \
        orrery_work += (uint64_t)COUNTER_BYTES_PER_OPERATION * (operations);                       \
        call;                                                                                      \
    }

#define MATH(name, cost)                                                                           \
    WRAP(double, name, (double x), return __real_##name(x), cost)                                  \
    WRAP(float, name##f, (float x), return __real_##name##f(x), cost)
#define MATH2(name, cost)                                                                          \
    WRAP(double, name, (double x, double y), return __real_##name(x, y), cost)                     \
    WRAP(float, name##f, (float x, float y), return __real_##name##f(x, y), cost)
#define SINCOS(name, cost)                                                                         \
    WRAP(void, name, (double x, double *s, double *c), __real_##name(x, s, c), cost)               \
    WRAP(void, name##f, (float x, float *s, float *c), __real_##name##f(x, s, c), cost)
#define MEMORY(name, result, first, second)                                                        \
    WRAP(result, name, (first a, second b, size_t bytes), return __real_##name(a, b, bytes),       \
         MEMORY_CALL_OPERATIONS + bytes / MEMORY_BYTES_PER_OPERATION)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

#include "runtime/translator/counted_calls.def"
