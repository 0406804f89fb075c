/* Heat spreads through a square plate from one hot edge. Each rank has a band of rows, and in every
 * step swaps its outer rows with its neighbours. This is plain MPI, with nothing of Orrery's.
 *
 *   orrery-cc -O2 -o solver solver.c
 *   orrery exec -p qsnet -n 16 -- ./solver [SIZE] */
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 10,
    DEFAULT_SIZE = 256,
    GREATEST_SIZE = 16384
};

/* Rows 1 to `rows` are this rank's. Those before and after are copies, or the plate's edges. */
typedef struct band {
    int rows, columns;
    int above, below;
    double *now, *next;
} band_t;

static void swap_edges(const band_t *band)
{
    int n = band->columns;
    double *first = band->now + n;
    double *last = band->now + band->rows * n;
    MPI_Sendrecv(first, n, MPI_DOUBLE, band->above, 0, last + n, n, MPI_DOUBLE, band->below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(last, n, MPI_DOUBLE, band->below, 1, first - n, n, MPI_DOUBLE, band->above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns the heat in the band after the step. */
static double step(band_t *band)
{
    int n = band->columns;
    double *now = band->now;
    double heat = 0;
    for (int row = 1; row <= band->rows; row++) {
        for (int i = row * n + 1; i < (row + 1) * n - 1; i++) {
            band->next[i] = (now[i - n] + now[i + n] + now[i - 1] + now[i + 1]) / 4;
            heat += band->next[i];
        }
    }
    band->now = band->next;
    band->next = now;
    return heat;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long size = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_SIZE;
    if (size < ranks || size > GREATEST_SIZE) {
        fprintf(stderr, "solver: give a size from %d to %d\n", ranks, GREATEST_SIZE);
        return MPI_Abort(MPI_COMM_WORLD, 2);
    }

    band_t band = {.rows = (int)(size * (rank + 1) / ranks - size * rank / ranks),
                   .columns = (int)size + 2,
                   .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   .below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL};
    size_t points = (size_t)(band.rows + 2) * (size_t)band.columns;
    double *memory = calloc(2 * points, sizeof *memory);
    if (memory == NULL) {
        perror("solver");
        return MPI_Abort(MPI_COMM_WORLD, 1);
    }
    band.now = memory;
    band.next = memory + points;
    for (int i = 0; rank == 0 && i < band.columns; i++) {
        band.now[i] = band.next[i] = 100;
    }

    double heat = 0;
    double start = MPI_Wtime();
    for (int i = 0; i < STEPS; i++) {
        swap_edges(&band);
        heat = step(&band);
        MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0) {
        printf("mean temperature: %.4f\n", heat / (double)(size * size));
        printf("loop time: %.6f s\n", MPI_Wtime() - start);
    }
    free(memory);
    MPI_Finalize();
    return 0;
}
