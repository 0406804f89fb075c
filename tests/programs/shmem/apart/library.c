/* A shared library with a symmetric variable, which starts SHMEM before main. */
#include <shmem.h>

int library_pass_on(int value);

static int received;

__attribute__((constructor)) static void start(void)
{
    shmem_init();
}

int library_pass_on(int value)
{
    shmem_int_p(&received, value, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_barrier_all();
    return received;
}
