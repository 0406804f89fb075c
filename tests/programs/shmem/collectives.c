/* Collectives on several active sets. Calls follow each other with no barrier between, on one
 * pSync, and with the PEs out of step. */
#include "suite.h"

#include <complex.h>
#include <unistd.h>

enum {
    MOST_PES = 20,
    LONGEST = 200
};

typedef struct set {
    int start, log_stride, size;
    int own;
} set_t;

#define SET set->start, set->log_stride, set->size

static long sync_words[SHMEM_SYNC_SIZE];

static void dawdle(int step)
{
    usleep((me * 7 + step * 3) % 5 == 0 ? 40 : 0);
}

static void test_barrier(const set_t *set)
{
    static int arrivals[3];
    for (int i = 0; i < LENGTH(arrivals); i++) {
        dawdle(i);
        shmem_int_inc(&arrivals[i], set->start);
        shmem_barrier(SET, sync_words);
        CHECK(shmem_int_g(&arrivals[i], set->start) == set->size);
    }
    shmem_barrier(SET, sync_words);
    memset(arrivals, 0, sizeof arrivals);
}

static void test_broadcast(const set_t *set)
{
    static int64_t source[LONGEST];
    static int64_t dest[2 * MOST_PES][LONGEST];
    memset(dest, 0, sizeof dest);
    shmem_barrier(SET, sync_words);
    for (int call = 0; call < 2 * set->size; call++) {
        int root = call < set->size ? call : 0;
        size_t count = call % 3 == 0 ? LONGEST - 1 : 1;
        source[count - 1] = 100 * set->own + call + 1;
        dawdle(call);
        if (call % 2 == 0) {
            shmem_broadcast64(dest[call], source, count, root, SET, sync_words);
        } else {
            shmem_broadcast32(dest[call], source, 2 * count, root, SET, sync_words);
        }
        CHECK(dest[call][count - 1] == (set->own == root ? 0 : 100 * root + call + 1));
        CHECK(dest[call][count] == 0);
    }
}

static void test_collects(const set_t *set)
{
    static int32_t source[4];
    static int32_t dest[2][4 * MOST_PES];
    for (int call = 0; call < 8; call++) {
        bool is_fixed = call % 4 < 2;
        int width = 1 + call % 2;
        for (int i = 0; i < LENGTH(source); i++) {
            source[i] = 1000 * call + 10 * set->own + i;
        }
        dawdle(call);
        (is_fixed ? (width == 1 ? shmem_fcollect32 : shmem_fcollect64)
                  : (width == 1 ? shmem_collect32 : shmem_collect64))(
            dest[call % 2], source, is_fixed ? 2 : (size_t)(set->own + call) % 3, SET, sync_words);
        const int32_t *next = dest[call % 2];
        for (int member = 0; member < set->size; member++) {
            for (int i = 0; i < width * (is_fixed ? 2 : (member + call) % 3); i++) {
                CHECK(*next++ == 1000 * call + 10 * member + i);
            }
        }
    }
}

static void test_alltoall(const set_t *set)
{
    static int64_t source[2 * MOST_PES];
    static int64_t dest[2][3 * MOST_PES];
    for (int i = 0; i < LENGTH(source); i++) {
        source[i] = 100 * set->own + i;
    }
    shmem_sync(SET, sync_words);
    shmem_alltoall32(dest[0], source, 2, SET, sync_words);
    shmem_alltoalls64(dest[1], source, 3, 2, 1, SET, sync_words);
    for (int member = 0; member < set->size; member++) {
        CHECK(dest[0][member] == 100 * member + set->own);
        CHECK(dest[1][3 * member] == 100 * member + 2 * set->own);
    }
    shmem_fcollect(dest[0] + MOST_PES, source, 1, SET, sync_words); /* Cray's, not the generic */
    CHECK(dest[0][MOST_PES + set->size - 1] == 100 * (set->size - 1));
}

/* A short vector, in place, and a long one. Terms are small, so that products are exact. */
#define TERM(member, i) (((member) + (i)) % 5 == 0 ? 2 : ((member) + (i)) % 3 == 0 ? -1 : 1)
#define CHECK_REDUCTION(call, type, unit, expression)                                              \
    for (int count = 2; count <= LONGEST; count += LONGEST - 2) {                                  \
        static type source[LONGEST], dest[LONGEST], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];           \
        type *result = count == 2 ? source : dest;                                                 \
        for (int i = 0; i < count; i++) {                                                          \
            source[i] = (type)((unit) * (type)TERM(set->own, i));                                  \
        }                                                                                          \
        call(result, source, count, SET, work, sync_words);                                        \
        for (int i = 0; i < count; i += count - 1) {                                               \
            type a = (type)((unit) * (type)TERM(0, i));                                            \
            for (int member = 1; member < set->size; member++) {                                   \
                type b = (type)((unit) * (type)TERM(member, i));                                   \
                a = (type)(expression);                                                            \
            }                                                                                      \
            CHECK(result[i] == a);                                                                 \
        }                                                                                          \
    }

static void test_reductions(const set_t *set)
{
    CHECK_REDUCTION(shmem_short_and_to_all, short, 1, (a) & (b))
    CHECK_REDUCTION(shmem_int_or_to_all, int, 1, a | b)
    CHECK_REDUCTION(shmem_long_xor_to_all, long, 1, a ^ b)
    CHECK_REDUCTION(shmem_longlong_prod_to_all, long long, 1, (a) * (b))
    CHECK_REDUCTION(shmem_int_sum_to_all, int, 1, a + b)
    CHECK_REDUCTION(shmem_short_min_to_all, short, 1, a < b ? a : b)
    CHECK_REDUCTION(shmem_float_max_to_all, float, 1, a > b ? a : b)
    CHECK_REDUCTION(shmem_double_sum_to_all, double, 0.5, a + b)
    CHECK_REDUCTION(shmem_longdouble_prod_to_all, long double, 1, (a) * (b))
    CHECK_REDUCTION(shmem_complexf_sum_to_all, float complex, I, a + b)
    CHECK_REDUCTION(shmem_complexd_prod_to_all, double complex, (double complex)I, (a) * (b))
}

static void test_reductions_in_a_row(const set_t *set)
{
    static long sum, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    for (int call = 0; call < 6; call++) {
        sum = call + set->own;
        dawdle(call);
        shmem_long_sum_to_all(&sum, &sum, 1, SET, work, sync_words);
        CHECK(sum == set->size * call + set->size * (set->size - 1) / 2);
    }
}

static void test_set(int start, int log_stride, int size)
{
    set_t set = {start, log_stride, size, (me - start) >> log_stride};
    if (me >= start && (me - start) % (1 << log_stride) == 0 && set.own < size) {
        test_barrier(&set);
        test_broadcast(&set);
        test_collects(&set);
        test_alltoall(&set);
        test_reductions(&set);
        test_reductions_in_a_row(&set);
    }
    shmem_barrier_all();
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++) {
        CHECK(sync_words[i] == SHMEM_SYNC_VALUE);
    }
    shmem_barrier_all();
}

void test_collectives(void)
{
    CHECK(pes <= MOST_PES);
    test_set(0, 0, pes);
    test_set(me % 2, 1, (pes - me % 2 + 1) / 2); /* the even and the odd at once */
    test_set(pes / 3, 0, (pes + 1) / 2);
}
