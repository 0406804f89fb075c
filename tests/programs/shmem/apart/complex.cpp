// From C++, complex reductions take std::complex as well as C's types.
#include <shmem.h>

int main()
{
    static std::complex<double> sum, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    static long sync_words[SHMEM_REDUCE_SYNC_SIZE];
    shmem_init();
    sum = {1, 2};
    shmem_complexd_sum_to_all(&sum, &sum, 1, 0, 0, shmem_n_pes(), work, sync_words);
    shmem_complexd_sum_reduce(SHMEM_TEAM_WORLD, &sum, &sum, 1);
    __extension__ static float _Complex product = 2;
    shmem_complexf_prod_reduce(SHMEM_TEAM_WORLD, &product, &product, 1);
    shmem_finalize();
    return sum == std::complex<double>(9, 18) && __real__ product == 8 ? 0 : 1;
}
