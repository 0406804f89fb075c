/* Twelve kinds of computation, for comparing the counted model with native timing. It prints the
 * seconds that the named kernel took, which under Orrery are emulated ones, and a checksum. */
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REPEAT(times) for (int repeat = 0; repeat < (times); repeat++)
#define EACH(i, count) for (int i = 0; (i) < (count); (i)++)

enum {
    NUMBERS = 1 << 23,
    KEYS = 1 << 23
};

static double a[NUMBERS], b[NUMBERS];
static uint32_t keys[KEYS];

static double multiply_matrices(void)
{
    enum {
        SIDE = 256
    };
    REPEAT (96) {
        EACH (i, SIDE) {
            EACH (k, SIDE) {
                EACH (j, SIDE) {
                    b[i * SIDE + j] += a[i * SIDE + k] * a[(SIDE + k) * SIDE + j];
                }
            }
        }
    }
    return b[SIDE + 1];
}

static void relax(double *restrict to, const double *restrict from)
{
    enum {
        SIDE = 200,
        PLANE = SIDE * SIDE
    };
    for (int i = PLANE; i < PLANE * (SIDE - 1); i++) {
        to[i] = (from[i - PLANE] + from[i - SIDE] + from[i - 1] + from[i + 1] + from[i + SIDE] +
                 from[i + PLANE]) *
                (1.0 / 6);
    }
}

static double sweep_stencil(void)
{
    REPEAT (24) {
        relax(b, a);
        relax(a, b);
    }
    return a[NUMBERS / 2];
}

static int compare_keys(const void *one, const void *other)
{
    return (*(const uint32_t *)one > *(const uint32_t *)other) -
           (*(const uint32_t *)one < *(const uint32_t *)other);
}

static double sort_keys(void)
{
    qsort(keys, KEYS / 3, sizeof *keys, compare_keys);
    return keys[1000];
}

static double chase_pointers(void)
{
    uint32_t at = 0;
    EACH (step, 3000000) {
        at = (uint32_t)(a[at] * NUMBERS + step) % NUMBERS;
    }
    return at;
}

static double call_libm(void)
{
    double sum = 0;
    EACH (i, NUMBERS) {
        sum += sin(6 * a[i]) + exp(a[i]) + pow(1 + a[i], 1.7);
    }
    return sum;
}

/* Each row has entries near the diagonal, at random. */
static double multiply_sparse(void)
{
    enum {
        PER_ROW = 16,
        ROWS = KEYS / PER_ROW,
        BAND = 1 << 14
    };
    REPEAT (32) {
        EACH (row, ROWS) {
            double sum = 0;
            for (int i = row * PER_ROW; i < (row + 1) * PER_ROW; i++) {
                sum += a[i] * b[(uint32_t)row + keys[i] % BAND];
            }
            b[2 * ROWS + row] += sum + 1;
        }
        b[repeat] = b[2 * ROWS];
    }
    return b[2 * ROWS + 1];
}

static void transform(double complex *x, const double complex *roots, int count)
{
    for (int half = count / 2; half > 0; half /= 2) {
        for (int start = 0; start < count; start += 2 * half) {
            EACH (i, half) {
                double complex low = x[start + i];
                double complex high = x[start + half + i];
                x[start + i] = (low + high) * M_SQRT1_2;
                x[start + half + i] = (low - high) * roots[(long)i * (count / 2 / half)];
            }
        }
    }
}

static double transform_fourier(void)
{
    enum {
        POINTS = 1 << 16
    };
    static double complex x[POINTS], roots[POINTS / 2];
    EACH (i, POINTS) {
        x[i] = a[i];
        roots[i / 2] = M_SQRT1_2 * cexp(-M_PI * I * i / POINTS * 2);
    }
    REPEAT (300) {
        transform(x, roots, POINTS);
    }
    return creal(x[1]);
}

static double attract_bodies(void)
{
    enum {
        BODIES = 9000
    };
    const double(*places)[3] = (const double(*)[3])a;
    double total = 0;
    EACH (i, BODIES) {
        double force[3] = {0};
        EACH (j, BODIES) {
            double apart[3] = {places[j][0] - places[i][0], places[j][1] - places[i][1],
                               places[j][2] - places[i][2]};
            double square = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2] + 1e-3;
            double strength = 1 / (square * sqrt(square));
            EACH (axis, 3) {
                force[axis] += strength * apart[axis];
            }
        }
        total += fabs(force[0]) + fabs(force[1]) + fabs(force[2]);
    }
    return total;
}

typedef struct tree {
    struct tree *children[2];
    uint32_t key;
} tree_t;

static double free_tree(tree_t *tree)
{
    if (tree == NULL) {
        return 0;
    }
    double depth = 1 + fmax(free_tree(tree->children[0]), free_tree(tree->children[1]));
    free(tree);
    return depth;
}

static double grow_trees(void)
{
    enum {
        NODES = 100000
    };
    double depths = 0;
    REPEAT (20) {
        tree_t *root = NULL;
        EACH (i, NODES) {
            uint32_t key = keys[repeat * NODES + i];
            tree_t **place = &root;
            while (*place != NULL) {
                place = &(*place)->children[key > (*place)->key];
            }
            *place = calloc(1, sizeof **place);
            (*place)->key = key;
        }
        depths += free_tree(root);
    }
    return depths;
}

static double find_edit_distance(void)
{
    enum {
        LENGTH = 14000
    };
    static int row[LENGTH + 1];
    EACH (i, LENGTH) {
        int diagonal = row[0]++;
        EACH (j, LENGTH) {
            int replaced = diagonal + (keys[i] % 4 != keys[LENGTH + j] % 4);
            diagonal = row[j + 1];
            int skipped = 1 + (row[j] < diagonal ? row[j] : diagonal);
            row[j + 1] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[LENGTH];
}

static double transpose(void)
{
    enum {
        SIDE = 2500
    };
    REPEAT (16) {
        EACH (i, SIDE) {
            EACH (j, SIDE) {
                b[i * SIDE + j] += a[j * SIDE + i];
            }
        }
    }
    return b[1];
}

static double convert_text(void)
{
    double sum = 0;
    EACH (i, 700000) {
        char text[64];
        snprintf(text, sizeof text, "%.12g %u", a[i], keys[i]);
        sum += strtod(text, NULL) + (double)strlen(text);
    }
    return sum;
}

static const struct {
    const char *name;
    double (*run)(void);
} kernels[] = {{"matmul", multiply_matrices}, {"stencil", sweep_stencil}, {"sort", sort_keys},
               {"chase", chase_pointers},     {"libm", call_libm},        {"spmv", multiply_sparse},
               {"fft", transform_fourier},    {"nbody", attract_bodies},  {"tree", grow_trees},
               {"edit", find_edit_distance},  {"transpose", transpose},   {"text", convert_text}};

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Without a name, it lists them. */
int main(int argc, char **argv)
{
    uint64_t random = 1;
    EACH (i, argc > 1 ? NUMBERS : 0) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        keys[i] = (uint32_t)(random >> 32);
        a[i] = b[i] = keys[i] * 0x1p-32;
    }
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (argc == 1) {
            puts(kernels[i].name);
        } else if (strcmp(argv[1], kernels[i].name) == 0) {
            double start = seconds();
            double checksum = kernels[i].run();
            printf("%.6f %.17g\n", seconds() - start, checksum);
        }
    }
    return 0;
}
