/* Every put and get, and waits on one variable, on globals and on the heap. */
#include "suite.h"

enum {
    MOST_BYTES = 256
};

/* The generic forms choose the typed ones. */
#define DEFINE_TYPED(name, type)                                                                   \
    static void move_##name(void *memory)                                                          \
    {                                                                                              \
        type *cells = memset(memory, 0, MOST_BYTES);                                               \
        type own[] = {(type)(me + 1), (type)(me + 2), (type)(me + 3)};                             \
        type got[6] = {0};                                                                         \
        shmem_barrier_all();                                                                       \
        shmem_put(cells, own, 2, right);                                                           \
        shmem_p(&cells[3], own[2], right);                                                         \
        shmem_iput(&cells[4], own, 3, 2, 2, right);                                                \
        shmem_put_nbi(SHMEM_CTX_DEFAULT, &cells[8], own, 1, right);                                \
        shmem_barrier_all();                                                                       \
        CHECK(cells[1] == (type)(left + 2) && cells[2] == 0 && cells[3] == (type)(left + 3));      \
        CHECK(cells[4] == (type)(left + 1) && cells[5] == 0 && cells[7] == (type)(left + 3));      \
        shmem_get(got, cells, 2, right);                                                           \
        shmem_iget(&got[2], &cells[4], 2, 3, 2, right);                                            \
        CHECK(got[1] == own[1] && got[2] == own[0] && got[3] == 0 && got[4] == own[2]);            \
        shmem_get_nbi(&got[5], &cells[8], 1, right);                                               \
        shmem_quiet();                                                                             \
        CHECK(got[5] == own[0] && shmem_g((const type *)&cells[3], right) == own[2]);              \
        CHECK(shmem_g(SHMEM_CTX_DEFAULT, cells, right) == own[0]);                                 \
        shmem_barrier_all();                                                                       \
    }
TYPES(DEFINE_TYPED)

typedef struct sized {
    size_t bytes;
    void (*put)(void *, const void *, size_t, int);
    void (*get)(void *, const void *, size_t, int);
    void (*iput)(void *, const void *, ptrdiff_t, ptrdiff_t, size_t, int);
    void (*iget)(void *, const void *, ptrdiff_t, ptrdiff_t, size_t, int);
} sized_t;

static void move_sized(const sized_t *calls, char *memory)
{
    size_t size = calls->bytes;
    char own[MOST_BYTES];
    char got[MOST_BYTES] = {0};
    memset(own, me + 1, sizeof own);
    memset(memory, 0, MOST_BYTES);
    shmem_barrier_all();
    calls->put(memory, own, 2, right);
    calls->iput(memory + 4 * size, own, 2, 1, 2, right);
    shmem_barrier_all();
    calls->get(got, memory, 2, right);
    calls->iget(got + 4 * size, memory + 4 * size, 2, 2, 2, right);
    for (size_t i = 0; i < 8 * size; i++) {
        bool is_written = i / size < 2 || i / size == 4 || i / size == 6;
        CHECK(memory[i] == (is_written ? left + 1 : 0) && got[i] == (is_written ? me + 1 : 0));
    }
    shmem_barrier_all();
}

static void move_everything(void *memory)
{
#define SIZED(bits, bytes)                                                                         \
    {bytes, shmem_put##bits, shmem_get##bits, shmem_iput##bits, shmem_iget##bits},
    static const sized_t sizes[] = {SIZED(8, 1) SIZED(16, 2) SIZED(32, 4) SIZED(64, 8)
                                        SIZED(128, 16) SIZED(, 8)};
    for (int i = 0; i < LENGTH(sizes); i++) {
        move_sized(&sizes[i], memory);
    }
#define MOVE(name, type) move_##name(memory);
    TYPES(MOVE)
}

/* Each value just meets its condition, and the one before does not. */
#define DEFINE_WAITS(name, type)                                                                   \
    static void wait_##name(void)                                                                  \
    {                                                                                              \
        static const int steps[][3] = {{SHMEM_CMP_NE, 0, 3},   {SHMEM_CMP_GT, 3, 4},               \
                                       {SHMEM_CMP_GE, 5, 5},   {SHMEM_CMP_LT, 5, -1},              \
                                       {SHMEM_CMP_LE, -2, -2}, {SHMEM_CMP_EQ, 7, 7}};              \
        static type flag;                                                                          \
        for (int i = 0; i < LENGTH(steps); i++) {                                                  \
            shmem_p(&flag, (type)steps[i][2], right);                                              \
            shmem_##name##_wait_until(&flag, steps[i][0], (type)steps[i][1]);                      \
            CHECK(flag == steps[i][2]);                                                            \
            shmem_barrier_all();                                                                   \
        }                                                                                          \
        shmem_p(&flag, 8, right);                                                                  \
        shmem_##name##_wait(&flag, 7);                                                             \
        CHECK(flag == 8);                                                                          \
    }
FLAGS(DEFINE_WAITS)

/* A short put follows a long one, whose source is reused at once. */
static void test_fence(void)
{
    static char sent[50000];
    static char received[sizeof sent];
    static long flag;
    memset(sent, me + 1, sizeof sent);
    shmem_putmem(received, sent, sizeof sent, right);
    memset(sent, 0, sizeof sent);
    shmem_fence();
    shmem_long_p(&flag, 1, right);
    shmem_wait(&flag, 0);
    CHECK(received[0] == left + 1 && received[sizeof sent - 1] == left + 1);
}

/* Whoever sees the signal has the data. A put of nothing still signals. */
static void test_signals(void)
{
    static int sent[5000];
    static int received[2][LENGTH(sent)];
    static uint64_t signal, total;
    sent[LENGTH(sent) - 1] = me + 1;
    shmem_put_signal_nbi(received[0], sent, LENGTH(sent), &signal, 5, SHMEM_SIGNAL_SET, right);
    CHECK(shmem_signal_wait_until(&signal, SHMEM_CMP_NE, 0) == 5);
    CHECK(received[0][LENGTH(sent) - 1] == left + 1);
    shmem_barrier_all();
    shmem_put32_signal(received[1], sent, LENGTH(sent), &signal, 2, SHMEM_SIGNAL_ADD, right);
    sent[LENGTH(sent) - 1] = 0;
    while (shmem_signal_fetch(&signal) != 7) {
    }
    CHECK(received[1][LENGTH(sent) - 1] == left + 1);
    shmem_putmem_signal(NULL, NULL, 0, &total, 1, SHMEM_SIGNAL_ADD, 0);
    shmem_barrier_all();
    CHECK(shmem_signal_fetch(&total) == (me == 0 ? (uint64_t)pes : 0));
}

void test_access(void)
{
    static long double global[MOST_BYTES / sizeof(long double)];
    static const long constants[] = {5, 6};
    void *block = shmem_malloc(MOST_BYTES);
    move_everything(global);
    move_everything(block);
    shmem_free(block);
    CHECK(shmem_long_g(&constants[1], right) == 6);
    shmem_putmem(NULL, NULL, 0, right);
    shmem_getmem(NULL, NULL, 0, right);
#define WAIT(name, type) wait_##name();
    FLAGS(WAIT)
    test_fence();
    test_signals();
}
