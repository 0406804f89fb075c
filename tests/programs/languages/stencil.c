/* A stencil over MPI and OpenMP. Each step adds one to the mean of a ring of cells. With an
 * argument, every thread asks for its rank. */
#include <mpi.h>
#include <stddef.h>

enum {
    CELLS = 40000,
    STEPS = 100
};

static double cells[2][CELLS + 2];

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#pragma omp parallel if (argc > 1)
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cells[0][CELLS] = rank == 0 ? CELLS * ranks : 0;
    for (int step = 0; step < STEPS; step++) {
        double *old = cells[step % 2];
        MPI_Sendrecv(&old[CELLS], 1, MPI_DOUBLE, (rank + 1) % ranks, 0, &old[0], 1, MPI_DOUBLE,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
        for (int i = 1; i <= CELLS; i++) {
            cells[1 - step % 2][i] = (old[i - 1] + old[i]) / 2 + 1;
        }
    }
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 1; i <= CELLS; i++) {
        sum += cells[STEPS % 2][i];
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    return sum != (1.0 + STEPS) * CELLS * ranks;
}
