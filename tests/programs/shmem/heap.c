#include "suite.h"

static void test_reallocation(void)
{
    long *block = shmem_malloc(2 * sizeof *block);
    long *obstacle = shmem_malloc(sizeof *obstacle);
    block[1] = me;
    long *moved = shmem_realloc(block, 1000 * sizeof *block);
    CHECK(moved != block && shmem_long_g(&moved[1], right) == right);
    CHECK(shmem_realloc(moved, 2000 * sizeof *block) == moved);
    CHECK(shmem_realloc(moved, SIZE_MAX) == NULL && moved[1] == me);
    CHECK(shmem_realloc(NULL, sizeof *block) == block);
    CHECK(shmem_realloc(block, 0) == NULL);
    shmem_free(moved);
    shmem_free(obstacle);
}

/* A block that has been used before, and one that the host could not hold. */
static void test_clearing(void)
{
    enum {
        BYTES = 3 * 4096 + 100
    };
    char *before = shmem_malloc_with_hints(20, SHMEM_MALLOC_ATOMICS_REMOTE);
    char *used = memset(shmem_malloc(BYTES + 1), 1, BYTES + 1);
    before[19] = 1;
    shmem_free(used);
    char *cleared = shmem_calloc(BYTES / 4, 4);
    CHECK(cleared == used && memchr(cleared, 1, BYTES + 1) == &cleared[BYTES] && before[19] == 1);
    shmem_free(cleared);
    CHECK(shmem_calloc(0, 8) == NULL && shmem_calloc(SIZE_MAX / 2 + 2, 2) == NULL);
    cleared = shmem_calloc(32, 1 << 30);
    CHECK(shmem_char_g(&cleared[BYTES], right) == 0);
    shmem_free(cleared);
    shmem_free(before);
}

static void test_large_alignments(void)
{
    char *first = shmem_malloc(1);
    for (size_t alignment = 1 << 22; alignment <= 1 << 30; alignment <<= 4) {
        char *block = shmem_align(alignment, 1);
        CHECK(block != NULL && (uintptr_t)block % alignment == 0);
        shmem_free(block);
    }
    CHECK(shmem_align((size_t)1 << 40, 1) == NULL);
    shmem_free(first);
}

void test_heap(void)
{
    CHECK(shmem_malloc(0) == NULL && shmem_malloc(SIZE_MAX) == NULL);
    shmem_free(NULL);
    CHECK(me > 0 || shmem_malloc(0) == NULL); /* it has no barrier */
    char *first = shmem_malloc(1);
    char *second = shmalloc(1);
    char *aligned = shmem_align(65536, 1);
    CHECK(second > first && (uintptr_t)second % _Alignof(max_align_t) == 0);
    CHECK(aligned != NULL && (uintptr_t)aligned % 65536 == 0);
    shfree(second);
    shmem_free(aligned);
    shmem_free(first);
    test_reallocation();
    test_clearing();
    test_large_alignments();

    /* More than the host has, on all PEs together. */
    size_t bytes = (size_t)32 << 30;
    char *vast = shmem_malloc(bytes);
    CHECK(vast == first);
    shmem_char_p(&vast[bytes - 1], (char)(me + 1), right);
    shmem_barrier_all();
    CHECK(vast[bytes - 1] == left + 1);
    shmem_free(vast);
}
