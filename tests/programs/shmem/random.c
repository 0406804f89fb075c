/* Seeded operations against a plain array. Every PE draws all PEs' operations and applies them to
 * its model of the whole machine, but performs only its own. Between barriers a stripe of memory
 * has one user, which fences, so the outcome is fixed. Anyone may add to a counter at any time. */
#include "suite.h"

enum {
    MOST_PES = 20,
    STRIPE = 96,
    ROUNDS = 6,
    OPERATIONS = 25,
    KINDS = 7
};

typedef struct memory {
    long stripes[MOST_PES][STRIPE];
    long counter;
} memory_t;

static memory_t model[MOST_PES];

static void operate(memory_t *memory, int actor, int stripe)
{
    int pe = (int)draw(pes);
    long kind = draw(KINDS);
    long stride = kind < 2 ? 1 : 1 + draw(4);
    long first = draw(STRIPE);
    long count = 1 + draw((STRIPE - first + stride - 1) / stride);
    long *real = &memory->stripes[stripe][first];
    long *cells = &model[pe].stripes[stripe][first];
    long values[STRIPE] = {draw(1000)};
    bool acts = actor == me;
    if (kind == 0 || kind == 2) {
        for (long i = 0; i < count; i++) {
            cells[i * stride] = values[i] = draw(1000);
        }
        if (acts && kind == 0) {
            shmem_long_put(real, values, (size_t)count, pe);
        } else if (acts) {
            shmem_long_iput(real, values, stride, 1, (size_t)count, pe);
        }
    } else if (acts && (kind == 1 || kind == 3)) {
        shmem_quiet();
        if (kind == 1) {
            shmem_long_get(values, real, (size_t)count, pe);
        } else {
            shmem_long_iget(values, real, 1, stride, (size_t)count, pe);
        }
        for (long i = 0; i < count; i++) {
            CHECK(values[i] == cells[i * stride]);
        }
    } else if (kind == 4) {
        CHECK(!acts || shmem_long_fadd(real, values[0], pe) == *cells);
        *cells += values[0];
    } else if (kind == 5) {
        long guess = *cells + draw(2);
        CHECK(!acts || shmem_long_cswap(real, guess, values[0], pe) == *cells);
        *cells = guess == *cells ? values[0] : *cells;
    } else if (kind == 6) {
        model[pe].counter += values[0];
        if (acts) {
            shmem_long_add(&memory->counter, values[0], pe);
        }
    }
    if (acts) {
        shmem_fence();
    }
}

void test_random(void)
{
    memory_t *memory = memset(shmem_malloc(sizeof *memory), 0, sizeof *memory);
    for (int round = 0; round < ROUNDS; round++) {
        shmem_barrier_all();
        for (int i = 0; i < OPERATIONS * pes; i++) {
            operate(memory, i % pes, (i + round) % pes);
        }
        shmem_barrier_all();
        CHECK(memcmp(memory, &model[me], sizeof *memory) == 0);
    }
    shmem_free(memory);
}
