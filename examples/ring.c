/* A token goes once round a ring of PEs by SHMEM puts, and each adds 1 to it.
 *
 *   orrery-cc -O2 -o ring ring.c
 *   orrery exec -p t3e -n 4 ./ring */
#include <shmem.h>

#include <stdio.h>

/* A static variable is symmetric, so another PE can write it. */
static long token;

int main(void)
{
    shmem_init();
    int me = shmem_my_pe();
    int next = (me + 1) % shmem_n_pes();
    if (me == 0) {
        shmem_long_p(&token, 1, next);
    }
    shmem_long_wait_until(&token, SHMEM_CMP_NE, 0);
    if (me == 0) {
        printf("the token came back after %ld puts\n", token);
    } else {
        shmem_long_p(&token, token + 1, next);
    }
    shmem_finalize();
    return 0;
}
