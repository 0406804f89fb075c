/* With -fno-inline-atomics, GCC turns atomic statements, C11's atomics and its own built-ins into
 * calls of these. Each holds the lock of its address, whatever memory order it asks for. */
#include "cape_sim/runtime/locks.h"
#include "runtime/libc/common/replace.h"

#include <fenv.h>
#include <string.h>

/* The compiler has built-ins of these names, so they are given only to the assembler. */
#define DEFINE(result, name, parameters)                                                           \
    EXPORT result cape_##name parameters __asm__("__atomic_" #name);                               \
    result cape_##name parameters

/* For a type of any size. */
DEFINE(void, load, (size_t bytes, const void *variable, void *value))
{
    atomic_begin(variable);
    memcpy(value, variable, bytes);
    atomic_finish();
}

DEFINE(void, store, (size_t bytes, void *variable, const void *value))
{
    atomic_begin(variable);
    memcpy(variable, value, bytes);
    atomic_finish();
}

DEFINE(void, exchange, (size_t bytes, char *variable, const char *value, char *old))
{
    atomic_begin(variable);
    for (size_t i = 0; i < bytes; i++) {
        char new = value[i]; /* which may be where `old` is */
        old[i] = variable[i];
        variable[i] = new;
    }
    atomic_finish();
}

DEFINE(bool, compare_exchange, (size_t bytes, void *variable, void *expected, const void *value))
{
    atomic_begin(variable);
    bool is_expected = memcmp(variable, expected, bytes) == 0;
    memcpy(is_expected ? variable : expected, is_expected ? value : variable, bytes);
    atomic_finish();
    return is_expected;
}

DEFINE(bool, is_lock_free, (size_t bytes, const void *variable))
{
    (void)bytes;
    (void)variable;
    return false;
}

/* After an atomic floating-point update. */
DEFINE(void, feraiseexcept, (int exceptions))
{
    feraiseexcept(exceptions & FE_ALL_EXCEPT);
}

#define UPDATE(name, type, expression, result)                                                     \
    DEFINE(type, name, (type * variable, type value))                                              \
    {                                                                                              \
        atomic_begin(variable);                                                                    \
        type old = *variable;                                                                      \
        type new = *variable = (type)(expression);                                                 \
        atomic_finish();                                                                           \
        return (result) == 0 ? old : new;                                                          \
    }

#define OPERATION(name, size, type, expression)                                                    \
    UPDATE(fetch_##name##_##size, type, expression, 0)                                             \
    UPDATE(name##_fetch_##size, type, expression, 1)

#define SIZE(size, type)                                                                           \
    OPERATION(add, size, type, old + value)                                                        \
    OPERATION(sub, size, type, old - value)                                                        \
    OPERATION(and, size, type, (old & value))                                                      \
    OPERATION(or, size, type, old | value)                                                         \
    OPERATION(xor, size, type, old ^ value)                                                        \
    OPERATION(nand, size, type, ~(old & value))                                                    \
    UPDATE(exchange_##size, type, value, 0)                                                        \
    UPDATE(store_##size, type, value, 0)                                                           \
    DEFINE(type, load_##size, (const type *variable))                                              \
    {                                                                                              \
        atomic_begin(variable);                                                                    \
        type value = *variable;                                                                    \
        atomic_finish_load();                                                                      \
        return value;                                                                              \
    }                                                                                              \
    DEFINE(bool, compare_exchange_##size, (type * variable, type * expected, type value))          \
    {                                                                                              \
        return cape_compare_exchange(size, variable, expected, &value);                            \
    }

SIZE(1, uint8_t)
SIZE(2, uint16_t)
SIZE(4, uint32_t)
SIZE(8, uint64_t)

__extension__ typedef unsigned __int128 uint128_t;
SIZE(16, uint128_t)
