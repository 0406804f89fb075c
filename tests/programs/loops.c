/* loops NAME [BYTES]: a loop whose time on a given core has a closed form. It reports the
 * nanoseconds for each operation, as the least and the most over the ranks. */
#include <mpi.h>
#include <orrery.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64,
    PASSES = 200000,
    UNROLLED = 48
};

static size_t bytes;
static char *memory;

/* Twelve instructions, four times a pass. */
#define LOOP(name, twelve)                                                                         \
    static double name(void)                                                                       \
    {                                                                                              \
        long passes = PASSES;                                                                      \
        __asm__ volatile("1: .rept 4\n.irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" twelve       \
                         "\n.endr\n.endr\n dec %0; jnz 1b"                                         \
                         : "+r"(passes)                                                            \
                         :                                                                         \
                         : "rax", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",  \
                           "xmm8", "xmm9", "xmm10", "xmm11", "cc");                                \
        return (double)PASSES * UNROLLED;                                                          \
    }

LOOP(add_in_chain, "add $1, %%rax")
LOOP(multiply_in_chain, "mulsd %%xmm12, %%xmm0")
LOOP(multiply, "mulsd %%xmm12, %%xmm\\r")
LOOP(multiply_vectors, "mulpd %%xmm12, %%xmm\\r")
LOOP(divide, "divsd %%xmm12, %%xmm\\r")
LOOP(do_nothing, "nop")

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 33;
}

static void link_lines(void)
{
    void **lines = (void **)(void *)memory;
    const size_t spacing = LINE / sizeof *lines;
    for (size_t i = 0; i < bytes / LINE; i++) {
        size_t other = i > 0 ? next_random() % i : 0;
        lines[i * spacing] = lines[other * spacing];
        lines[other * spacing] = &lines[i * spacing];
    }
}

static double chase(void)
{
    void *volatile *at = (void *)memory;
    size_t steps = 4 * bytes / LINE + PASSES;
    for (size_t step = 0; step < steps; step++) {
        at = *at;
    }
    return (double)steps;
}

static double stream(void)
{
    for (size_t at = 0; at < bytes; at += LINE) {
        (void)((volatile char *)memory)[at];
    }
    return (double)bytes / LINE;
}

static double copy_string(void)
{
    char *to = memory + bytes / 2;
    const char *from = memory;
    size_t count = bytes / 2;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    return (double)bytes / LINE;
}

static double copy_short_strings(void)
{
    char *to = memory + bytes / 2;
    const char *from = memory;
    for (size_t done = 0; done < bytes / 2; done += 512) {
        size_t count = 512 / 8;
        __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    }
    return (double)bytes / LINE;
}

static volatile char *fresh;

/* The memory lies unused for long. */
static void allocate_early(void)
{
    fresh = malloc(bytes);
    for (int i = 0; i < 10; i++) {
        do_nothing();
    }
}

static double touch_pages(void)
{
    for (size_t at = 0; at < bytes; at += 4096) {
        fresh[at] = 1;
    }
    return (double)bytes / 4096;
}

static double branch(void)
{
    for (size_t at = 0; at < bytes; at++) {
        __asm__ volatile("cmpb $0, %0; je 1f; nop; 1:" : : "m"(memory[at]) : "cc");
    }
    return (double)bytes;
}

static void scatter_bits(void)
{
    for (size_t at = 0; at < bytes; at++) {
        memory[at] = (char)(next_random() % 2);
    }
}

static double call_libm(void)
{
    for (int i = 0; i < PASSES; i++) {
        volatile double result = tgamma(1 + i * 1e-5);
        (void)result;
    }
    return PASSES;
}

/* Its work depends on where the blocks lie. Other ranks run between its steps. */
static double hash_pointers(void)
{
    enum {
        STEPS = 80,
        BLOCKS = 3000,
        SLOTS = 4096
    };
    for (int step = 0; step < STEPS; step++) {
        static void *table[SLOTS];
        for (size_t i = 0; i < BLOCKS; i++) {
            void *block = malloc(24 + i % 2000);
            size_t slot = bytes > 0 ? (uintptr_t)block * 0x9e3779b97f4a7c15U >> 52 : i;
            while (table[slot] != NULL) {
                slot = (slot + 1) % SLOTS;
            }
            table[slot] = memset(block, 1, 24 + i % 2000);
        }
        for (size_t slot = 0; slot < SLOTS; slot++) {
            free(table[slot]);
            table[slot] = NULL;
        }
        double start = MPI_Wtime();
        MPI_Barrier(MPI_COMM_WORLD);
        *(double *)(void *)memory += MPI_Wtime() - start;
    }
    return STEPS * BLOCKS;
}

static int compare_bytes(const void *one, const void *other)
{
    return *(const char *)one - *(const char *)other;
}

/* Each rank has done something else before. */
static void count_to_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (volatile int i = 0; i < 3001 * rank; i++) {
    }
}

static double sort_and_call_libm(void)
{
    scatter_bits();
    qsort(memory, bytes, 1, compare_bytes);
    return call_libm();
}

static const struct {
    const char *name;
    double (*run)(void);
    void (*prepare)(void);
} loops[] = {{"add-chain", add_in_chain, NULL},
             {"multiply-chain", multiply_in_chain, NULL},
             {"multiply", multiply, NULL},
             {"vectors", multiply_vectors, NULL},
             {"divide", divide, NULL},
             {"nothing", do_nothing, NULL},
             {"chase", chase, link_lines},
             {"stream", stream, NULL},
             {"string", copy_string, NULL},
             {"pages", touch_pages, allocate_early},
             {"structs", copy_short_strings, NULL},
             {"steady", branch, NULL},
             {"random", branch, scatter_bits},
             {"libm", call_libm, NULL},
             {"mixed", sort_and_call_libm, count_to_rank},
             {"heap", hash_pointers, NULL}};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    bytes = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    memory = aligned_alloc(4096, (bytes / 4096 + 2) * 4096);
    explicit_bzero(memory, bytes + 4096);
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        if (strcmp(argv[1], loops[i].name) == 0) {
            if (loops[i].prepare != NULL) {
                loops[i].prepare();
            }
            double start = MPI_Wtime();
            double count = loops[i].run();
            double waited = loops[i].run == hash_pointers ? *(double *)(void *)memory : 0;
            double each = 1e9 * (MPI_Wtime() - start - waited) / count;
            orrery_metric("least", each, "", ORRERY_MIN);
            orrery_metric("most", each, "", ORRERY_MAX);
        }
    }
    MPI_Finalize();
    return 0;
}
