// From C++, complex reductions take std::complex.
#include <shmem.h>

int main()
{
    static std::complex<double> sum, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    static long sync_words[SHMEM_REDUCE_SYNC_SIZE];
    shmem_init();
    sum = {1, 2};
    shmem_complexd_sum_to_all(&sum, &sum, 1, 0, 0, shmem_n_pes(), work, sync_words);
    shmem_finalize();
    return sum == std::complex<double>(3, 6) ? 0 : 1;
}
