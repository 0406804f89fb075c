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

void test_heap(void)
{
    CHECK(shmem_malloc(0) == NULL && shmem_malloc(SIZE_MAX) == NULL);
    shmem_free(NULL);
    char *first = shmem_malloc(1);
    char *second = shmalloc(1);
    char *aligned = shmem_align(65536, 1);
    CHECK(second > first && (uintptr_t)second % _Alignof(max_align_t) == 0);
    CHECK(aligned != NULL && (uintptr_t)aligned % 65536 == 0);
    shfree(second);
    shmem_free(aligned);
    shmem_free(first);
    test_reallocation();

    /* More than the host has, on all PEs together. */
    size_t bytes = (size_t)32 << 30;
    char *vast = shmem_malloc(bytes);
    CHECK(vast == first);
    shmem_char_p(&vast[bytes - 1], (char)(me + 1), right);
    shmem_barrier_all();
    CHECK(vast[bytes - 1] == left + 1);
    shmem_free(vast);
}
