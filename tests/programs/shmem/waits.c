/* Tests and waits on arrays, with seeded values against plain comparisons. */
#include "suite.h"

#include <unistd.h>

enum {
    COUNT = 5,
    ROUNDS = 30
};

#define COMPARE(a, cmp, b)                                                                         \
    ((cmp) == SHMEM_CMP_EQ   ? (a) == (b)                                                          \
     : (cmp) == SHMEM_CMP_NE ? (a) != (b)                                                          \
     : (cmp) == SHMEM_CMP_GT ? (a) > (b)                                                           \
     : (cmp) == SHMEM_CMP_LE ? (a) <= (b)                                                          \
     : (cmp) == SHMEM_CMP_LT ? (a) < (b)                                                           \
                             : (a) >= (b))

typedef struct outcome {
    int all;
    size_t any, some, indices[COUNT];
} outcome_t;

static void check_outcome(const outcome_t *outcome, const int *status, const bool *holds)
{
    size_t found = 0;
    bool all = true;
    for (size_t i = 0; i < COUNT; i++) {
        all = all && (status[i] || holds[i]);
        CHECK(status[i] || !holds[i] || outcome->indices[found++] == i);
    }
    CHECK(outcome->all == all && outcome->some == found);
    CHECK(found == 0 ? outcome->any == SIZE_MAX : holds[outcome->any] && !status[outcome->any]);
}

/* Values are -1, 0 and 1, which signed and unsigned types put in different orders. */
#define DEFINE_TESTS(name, type)                                                                   \
    static void test_##name(int cmp)                                                               \
    {                                                                                              \
        static type ivars[COUNT];                                                                  \
        type values[COUNT];                                                                        \
        int status[COUNT];                                                                         \
        bool holds[2][COUNT];                                                                      \
        for (int i = 0; i < COUNT; i++) {                                                          \
            ivars[i] = (type)(draw(3) - 1);                                                        \
            values[i] = (type)(draw(3) - 1);                                                       \
            status[i] = (int)draw(3);                                                              \
            holds[0][i] = COMPARE(ivars[i], cmp, values[0]);                                       \
            holds[1][i] = COMPARE(ivars[i], cmp, values[i]);                                       \
        }                                                                                          \
        outcome_t got = {0};                                                                       \
        CHECK(shmem_test(ivars, cmp, values[0]) == holds[0][0]);                                   \
        got.all = shmem_test_all(ivars, COUNT, status, cmp, values[0]);                            \
        got.any = shmem_test_any(ivars, COUNT, status, cmp, values[0]);                            \
        got.some = shmem_test_some(ivars, COUNT, got.indices, status, cmp, values[0]);             \
        check_outcome(&got, status, holds[0]);                                                     \
        got.all = shmem_test_all_vector(ivars, COUNT, status, cmp, values);                        \
        got.any = shmem_test_any_vector(ivars, COUNT, status, cmp, values);                        \
        got.some = shmem_test_some_vector(ivars, COUNT, got.indices, status, cmp, values);         \
        check_outcome(&got, status, holds[1]);                                                     \
    }
#define WATCHED(X) X(short, short) X(ushort, unsigned short) COUNTERS(X)
WATCHED(DEFINE_TESTS)

/* PE 0 sets the flags of PE 1 from the last to the first, slowly. */
static void test_blocking(void)
{
    static int flags[4];
    size_t indices[4];
    int status[4] = {0};
    for (int i = 3; me == 0 && i >= 0; i--) {
        usleep(200);
        shmem_atomic_set(&flags[i], i + 1, right);
    }
    if (me == 1) {
        CHECK(shmem_wait_until_any(flags, 4, NULL, SHMEM_CMP_NE, 0) == 3 && flags[2] == 0);
        status[3] = 1;
        CHECK(shmem_wait_until_some(flags, 4, indices, status, SHMEM_CMP_NE, 0) == 1);
        CHECK(indices[0] == 2 && flags[1] == 0);
        int values[] = {1, 2, 3, 0};
        shmem_wait_until_all_vector(flags, 4, status, SHMEM_CMP_EQ, values);
        CHECK(flags[0] == 1);
        unsigned seen = 0;
        for (int i = 0; i < 4; i++) {
            seen |= 1U << shmem_wait_until_any(flags, 4, NULL, SHMEM_CMP_NE, 0);
        }
        CHECK(seen == 15);
    }
    /* There is nothing to wait for in an empty set. */
    shmem_wait_until_all(flags, 0, NULL, SHMEM_CMP_LT, 0);
    CHECK(shmem_wait_until_any(flags, 1, &(int){1}, SHMEM_CMP_LT, 0) == SIZE_MAX);
    CHECK(shmem_wait_until_some(flags, 0, indices, NULL, SHMEM_CMP_LT, 0) == 0);
}

void test_waits(void)
{
#define TEST(name, type) test_##name(round % 6);
    for (int round = 0; round < ROUNDS; round++) {
        WATCHED(TEST)
    }
    shmem_barrier_all();
    test_blocking();
}
