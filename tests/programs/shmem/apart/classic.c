/* As on a T3E: no shmem_finalize, puts of words, and PE 0 uses PEs that have ended. */
#include <mpp/shmem.h>

#include <stdio.h>
#include <unistd.h>

static int halves[2];

int main(void)
{
    int num_pes;
    int got[2];
    start_pes(0);
    num_pes = num_pes();
    halves[1] = my_pe();
    if (my_pe() == 0) {
        sleep(1);
        shmem_get(got, halves, 1, num_pes - 1);
        shmem_put(halves, got, 1, 1);
        shmem_quiet();
        printf("%d\n", shmem_int_g(&halves[1], 1));
    }
    return 0;
}
