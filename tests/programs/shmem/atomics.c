/* Atomics and locks. */
#include "suite.h"

#include <unistd.h>

#define DEFINE_EXCHANGES(name, type)                                                               \
    static void exchange_##name(void)                                                              \
    {                                                                                              \
        static type words[] = {1, 2, 3};                                                           \
        CHECK(shmem_swap(&words[1], (type)-5, right) == 2);                                        \
        CHECK(shmem_fetch(&words[1], right) == (type)-5);                                          \
        type old[2] = {0};                                                                         \
        shmem_atomic_set(&words[1], 7, right);                                                     \
        shmem_fence();                                                                             \
        shmem_atomic_swap_nbi(&old[0], &words[1], 8, right);                                       \
        shmem_quiet();                                                                             \
        CHECK(old[0] == 7 && old[1] == 0 && shmem_atomic_swap(&words[1], 9, right) == 8);          \
        shmem_atomic_fetch_nbi(SHMEM_CTX_DEFAULT, &old[0], &words[1], right);                      \
        shmem_quiet();                                                                             \
        CHECK(old[0] == 9 && shmem_atomic_fetch((const type *)&words[1], right) == 9);             \
        shmem_set(&words[1], (type)me, right);                                                     \
        shmem_barrier_all();                                                                       \
        CHECK(words[0] == 1 && words[1] == (type)left && words[2] == 3);                           \
    }
ATOMICS(DEFINE_EXCHANGES)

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
#define SIGNED_COUNTERS(X) X(int, int) X(long, long) X(longlong, long long)
SIGNED_COUNTERS(DEFINE_COUNTERS)

/* An update in its three forms, against the same in C. The word has a neighbour on each side. */
#define CHECK_UPDATE(operation, expression, ...)                                                   \
    shmem_atomic_##operation(ctx, __VA_ARGS__, right);                                             \
    model = (expression);                                                                          \
    shmem_ctx_fence(ctx);                                                                          \
    CHECK(shmem_atomic_fetch_##operation(ctx, __VA_ARGS__, right) == model);                       \
    model = (expression);                                                                          \
    shmem_atomic_fetch_##operation##_nbi(ctx, &old, __VA_ARGS__, right);                           \
    shmem_ctx_quiet(ctx);                                                                          \
    CHECK(old == model);                                                                           \
    model = (expression);

#define DEFINE_UPDATES(name, type)                                                                 \
    static void update_##name(shmem_ctx_t ctx)                                                     \
    {                                                                                              \
        static type words[3];                                                                      \
        type *word = &words[1];                                                                    \
        type model = 0;                                                                            \
        type old = 0;                                                                              \
        type value = (type)(draw(1 << 20) << (8 * sizeof(type) - 24));                             \
        CHECK_UPDATE(inc, model + 1, word)                                                         \
        CHECK_UPDATE(add, model + value, word, value)                                              \
        CHECK_UPDATE(xor, model ^ (type)-77, word, (type)-77)                                      \
        CHECK_UPDATE(and, model & ~value, word, ~value)                                            \
        CHECK_UPDATE(or, model | 0x53, word, 0x53)                                                 \
        CHECK(shmem_atomic_compare_swap(ctx, word, ~model, 1, right) == model);                    \
        shmem_atomic_compare_swap_nbi(&old, word, model, value, right);                            \
        shmem_barrier_all();                                                                       \
        CHECK(old == model && words[0] == 0 && words[1] == value && words[2] == 0);                \
    }
COUNTERS(DEFINE_UPDATES)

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
    ATOMICS(EXCHANGE)
    SIGNED_COUNTERS(COUNT)
    shmem_ctx_t ctx = SHMEM_CTX_INVALID;
    CHECK(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx) == 0);
#define UPDATE(name, type) update_##name(ctx);
    COUNTERS(UPDATE)
    shmem_ctx_destroy(ctx);
    test_exclusion();
    test_order_of_grants();
}
