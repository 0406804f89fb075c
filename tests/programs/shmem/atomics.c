/* Atomics and locks. */
#include "suite.h"

#include <unistd.h>

#define DEFINE_EXCHANGES(name, type)                                                               \
    static void exchange_##name(void)                                                              \
    {                                                                                              \
        static type words[] = {1, 2, 3};                                                           \
        CHECK(shmem_swap(&words[1], (type)-5, right) == 2);                                        \
        CHECK(shmem_fetch(&words[1], right) == -5);                                                \
        shmem_set(&words[1], (type)me, right);                                                     \
        shmem_barrier_all();                                                                       \
        CHECK(words[0] == 1 && words[1] == (type)left && words[2] == 3);                           \
    }
ORRERY_SHMEM_ATOMIC_TYPES(DEFINE_EXCHANGES)

/* The sum passes through zero, which must not carry into its neighbour. */
#define DEFINE_COUNTERS(name, type)                                                                \
    static void count_##name(void)                                                                 \
    {                                                                                              \
        static type sum[] = {-1, 0};                                                               \
        static type next, tickets, owner = -1, winners;                                            \
        shmem_inc(sum, 0);                                                                         \
        shmem_add(sum, 5, 0);                                                                      \
        shmem_fadd(sum, -2, 0);                                                                    \
        shmem_add(&tickets, (type)1 << shmem_finc(&next, pes - 1), 0);                             \
        type found = shmem_cswap(&owner, -1, me, 0);                                               \
        shmem_add(&winners, found == -1, 0);                                                       \
        shmem_barrier_all();                                                                       \
        CHECK(shmem_g(&owner, 0) == (found == -1 ? me : found));                                   \
        CHECK(me > 0 || (sum[0] == 4 * pes - 1 && sum[1] == 0));                                   \
        CHECK(me > 0 || (tickets == (1 << pes) - 1 && winners == 1));                              \
    }
ORRERY_SHMEM_ATOMIC_INTEGERS(DEFINE_COUNTERS)

static long lock;

static void test_exclusion(void)
{
    static int counter;
    for (int i = 0; i < 4; i++) {
        if ((i + me) % 4 > 0) {
            shmem_set_lock(&lock);
        } else {
            while (shmem_test_lock(&lock)) {
            }
        }
        shmem_int_p(&counter, shmem_int_g(&counter, pes - 1) + 1, pes - 1);
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    CHECK(shmem_int_g(&counter, pes - 1) == 4 * pes && lock == 0);
    shmem_barrier_all();
}

/* PEs ask in falling order, while the last holds the lock. */
static void test_order_of_grants(void)
{
    static int grants;
    usleep(100 * (unsigned)(pes - me));
    shmem_set_lock(&lock);
    CHECK(shmem_test_lock(&lock) == 1);
    usleep(me == pes - 1 ? 200 * (unsigned)pes : 0);
    CHECK(shmem_int_finc(&grants, 0) == pes - 1 - me);
    shmem_clear_lock(&lock);
    shmem_barrier_all();
}

void test_atomics(void)
{
#define EXCHANGE(name, type) exchange_##name();
#define COUNT(name, type) count_##name();
    ORRERY_SHMEM_ATOMIC_TYPES(EXCHANGE)
    ORRERY_SHMEM_ATOMIC_INTEGERS(COUNT)
    test_exclusion();
    test_order_of_grants();
}
