/* Five kinds of computation, for comparing the CPU models with native timing. It prints the seconds
 * that the named kernel took, which under Orrery are emulated ones, and a checksum. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 256,
    GRID = 2048,
    KEYS = 1 << 22
};

static double a[GRID][GRID], b[GRID][GRID];
static uint32_t keys[KEYS];

static double multiply_matrices(void)
{
    static double x[SIDE][SIDE], y[SIDE][SIDE], z[SIDE][SIDE];
    memcpy(x, a, sizeof x);
    memcpy(y, a, sizeof y);
    for (int repeat = 0; repeat < 40; repeat++) {
        for (int i = 0; i < SIDE; i++) {
            for (int k = 0; k < SIDE; k++) {
                for (int j = 0; j < SIDE; j++) {
                    z[i][j] += x[i][k] * y[k][j];
                }
            }
        }
    }
    return z[1][1];
}

static double relax_grid(void)
{
    for (int sweep = 0; sweep < 40; sweep++) {
        double(*from)[GRID] = sweep % 2 == 0 ? a : b;
        double(*to)[GRID] = sweep % 2 == 0 ? b : a;
        for (int i = 1; i < GRID - 1; i++) {
            for (int j = 1; j < GRID - 1; j++) {
                to[i][j] =
                    0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
            }
        }
    }
    return a[9][9];
}

static double sort_keys(void)
{
    for (int gap = KEYS / 3; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (int i = gap; i < KEYS; i++) {
            uint32_t key = keys[i];
            int j = i;
            for (; j >= gap && keys[j - gap] > key; j -= gap) {
                keys[j] = keys[j - gap];
            }
            keys[j] = key;
        }
    }
    return keys[KEYS - 1];
}

static double chase_pointers(void)
{
    uint32_t at = 0;
    for (uint32_t step = 0; step < 2 * KEYS; step++) {
        at = (keys[at] + step) % KEYS;
    }
    return at;
}

static double call_libm(void)
{
    double sum = 0;
    for (int i = 0; i < 16000000; i++) {
        sum += exp(-1e-7 * i) * sin(1e-6 * i);
    }
    return sum;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } kernels[] = {{"matmul", multiply_matrices},
                   {"stencil", relax_grid},
                   {"sort", sort_keys},
                   {"chase", chase_pointers},
                   {"libm", call_libm}};
    uint64_t state = 1;
    for (int i = 0; i < KEYS; i++) {
        state = state * 6364136223846793005U + 1;
        keys[i] = (uint32_t)(state >> 32);
        a[i / GRID][i % GRID] = b[i / GRID][i % GRID] = keys[i] * 1e-9;
    }
    for (size_t i = 0; argc == 2 && i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(argv[1], kernels[i].name) == 0) {
            double start = seconds();
            double checksum = kernels[i].run();
            printf("%.6f %g\n", seconds() - start, checksum);
            return 0;
        }
    }
    return 2;
}
