/* Atomics, which the target's NIC performs. One that fetches costs a get, and any other a put. */
#include "models/libraries/shmem/access.h"
#include "models/libraries/shmem/symmetric.h"

#include <string.h>

static atomic_t aimed_at(atomic_t atomic, int pe)
{
    pe_check(pe);
    pe_count(atomic.bytes);
    atomic.word = atomic.kind == ATOMIC_FETCH
                      ? (void *)symmetric_to_read("dest", atomic.word, atomic.bytes, pe)
                      : symmetric_to_write("dest", atomic.word, atomic.bytes, pe);
    return atomic;
}

uint64_t access_atomic_fetch(atomic_t atomic, int pe)
{
    atomic = aimed_at(atomic, pe);
    return remote_atomic_fetch(pe, &atomic);
}

void access_atomic(atomic_t atomic, int pe)
{
    atomic = aimed_at(atomic, pe);
    remote_atomic(pe, &atomic);
}

static atomic_t atomic_of(atomic_kind_t kind, const void *word, size_t bytes, const void *operand,
                          const void *expected)
{
    atomic_t atomic = {.kind = kind, .word = (void *)word, .bytes = bytes};
    memcpy(&atomic.operand, operand, bytes);
    memcpy(&atomic.expected, expected, bytes);
    return atomic;
}

#define ATOMIC_ON_DEST(type, kind, operand, expected)                                              \
    atomic_of(kind, dest, sizeof(type), &(type){operand}, &(type){expected})

#define DEFINE_FETCHING(type, call, parameters, kind, operand, expected)                           \
    type(call) parameters                                                                          \
    {                                                                                              \
        PE_ENTER();                                                                                \
        uint64_t bits = access_atomic_fetch(ATOMIC_ON_DEST(type, kind, operand, expected), pe);    \
        type old = 0;                                                                              \
        memcpy(&old, &bits, sizeof old);                                                           \
        return old;                                                                                \
    }

#define DEFINE_ONE_WAY(type, call, parameters, kind, operand)                                      \
    void call parameters                                                                           \
    {                                                                                              \
        PE_ENTER();                                                                                \
        access_atomic(ATOMIC_ON_DEST(type, kind, operand, 0), pe);                                 \
    }

#define DEFINE_EXCHANGES(name, type)                                                               \
    DEFINE_FETCHING(type, shmem_##name##_swap, (type * dest, type value, int pe), ATOMIC_SWAP,     \
                    value, 0)                                                                      \
    DEFINE_FETCHING(type, shmem_##name##_fetch, (const type *dest, int pe), ATOMIC_FETCH, 0, 0)    \
    DEFINE_ONE_WAY(type, shmem_##name##_set, (type * dest, type value, int pe), ATOMIC_SWAP, value)

#define DEFINE_COUNTERS(name, type)                                                                \
    DEFINE_FETCHING(type, shmem_##name##_cswap, (type * dest, type cond, type value, int pe),      \
                    ATOMIC_COMPARE_SWAP, value, cond)                                              \
    DEFINE_FETCHING(type, shmem_##name##_fadd, (type * dest, type value, int pe), ATOMIC_ADD,      \
                    value, 0)                                                                      \
    DEFINE_FETCHING(type, shmem_##name##_finc, (type * dest, int pe), ATOMIC_ADD, 1, 0)            \
    DEFINE_ONE_WAY(type, shmem_##name##_add, (type * dest, type value, int pe), ATOMIC_ADD, value) \
    DEFINE_ONE_WAY(type, shmem_##name##_inc, (type * dest, int pe), ATOMIC_ADD, 1)

ORRERY_SHMEM_ATOMIC_TYPES(DEFINE_EXCHANGES)
ORRERY_SHMEM_ATOMIC_INTEGERS(DEFINE_COUNTERS)
DEFINE_FETCHING(long, shmem_swap, (long *dest, long value, int pe), ATOMIC_SWAP, value, 0)
