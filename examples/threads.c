/* Counts the points of a grid that lie in the Mandelbrot set. This is plain OpenMP, which CAPE runs
 * on nodes that share no memory.
 *
 *   orrery-cc --cape -O2 -o threads threads.c
 *   orrery exec -p ethernet -n 8 -- ./threads */
#include <omp.h>
#include <stdio.h>

enum {
    SIDE = 256,
    STEPS = 500
};

static int stays_bounded(double x, double y)
{
    double re = 0;
    double im = 0;
    for (int step = 0; step < STEPS; step++) {
        double next = re * re - im * im + x;
        im = 2 * re * im + y;
        re = next;
        if (re * re + im * im > 4) {
            return 0;
        }
    }
    return 1;
}

int main(void)
{
    int inside = 0;
    double start = omp_get_wtime();
    /* The middle rows take longest, so the rows are dealt out one by one. */
#pragma omp parallel for schedule(static, 1) reduction(+ : inside)
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            inside += stays_bounded(3.0 * column / SIDE - 2, 3.0 * row / SIDE - 1.5);
        }
    }
    printf("%d of %d points are inside\n", inside, SIDE * SIDE);
    printf("loop time: %.6f s\n", omp_get_wtime() - start);
    return 0;
}
