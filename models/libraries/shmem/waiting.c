/* Waiting for a variable to change, and ordering puts. */
#include "models/libraries/shmem/pe.h"
#include "models/libraries/shmem/symmetric.h"

static bool compares(long long value, int comparison, long long other)
{
    switch (comparison) {
    case SHMEM_CMP_EQ:
        return value == other;
    case SHMEM_CMP_NE:
        return value != other;
    case SHMEM_CMP_GT:
        return value > other;
    case SHMEM_CMP_LE:
        return value <= other;
    case SHMEM_CMP_LT:
        return value < other;
    case SHMEM_CMP_GE:
        return value >= other;
    default:
        pe_fail("cmp is %d; give one of the SHMEM_CMP_ constants", comparison);
    }
}

#define DEFINE_WAIT(call, parameters, comparison)                                                  \
    void call parameters                                                                           \
    {                                                                                              \
        PE_ENTER();                                                                                \
        symmetric_to_write("ivar", ivar, sizeof *ivar, pe_self());                                 \
        PE_AWAIT(compares(*ivar, comparison, cmp_value));                                          \
    }

#define DEFINE_WAITS(wait, type)                                                                   \
    DEFINE_WAIT(wait, (volatile type * ivar, type cmp_value), SHMEM_CMP_NE)                        \
    DEFINE_WAIT(wait##_until, (volatile type * ivar, int cmp, type cmp_value), cmp)
#define DEFINE_TYPED_WAITS(name, type) DEFINE_WAITS(shmem_##name##_wait, type)

ORRERY_SHMEM_INTEGERS(DEFINE_TYPED_WAITS)
DEFINE_WAITS(shmem_wait, long)

void shmem_fence(void)
{
    PE_ENTER();
    remote_fence();
}

void shmem_quiet(void)
{
    PE_ENTER();
    pe_complete();
}

/* Caches are coherent. What has arrived is seen after these, as after any call. */
#define DEFINE_CACHE_CALLS(whole, line)                                                            \
    void whole(void)                                                                               \
    {                                                                                              \
        PE_ENTER();                                                                                \
    }                                                                                              \
    void line(void *dest)                                                                          \
    {                                                                                              \
        PE_ENTER();                                                                                \
        (void)dest;                                                                                \
    }

DEFINE_CACHE_CALLS(shmem_set_cache_inv, shmem_set_cache_line_inv)
DEFINE_CACHE_CALLS(shmem_clear_cache_inv, shmem_clear_cache_line_inv)
DEFINE_CACHE_CALLS(shmem_udcflush, shmem_udcflush_line)
