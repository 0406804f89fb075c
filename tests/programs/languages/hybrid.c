/* Blocks in MPI inside OpenMP regions, each rank with a rounding mode of its own. */
#include <fenv.h>
#include <mpi.h>
#include <stddef.h>

int main(void)
{
    int provided = 0;
    int rank = 0;
    int count = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int rounding = rank % 2 == 0 ? FE_TONEAREST : FE_UPWARD;
    if (rounding != FE_TONEAREST) {
        fesetround(rounding);
    }
#pragma omp parallel
    {
#pragma omp master
#pragma omp critical
        MPI_Barrier(MPI_COMM_WORLD);
#pragma omp barrier
#pragma omp for schedule(dynamic) reduction(+ : count)
        for (int i = 0; i < 1000; i++) {
            count++;
        }
    }
    MPI_Finalize();
    return count != 1000 || fegetround() != rounding || fetestexcept(FE_INVALID) != 0;
}
