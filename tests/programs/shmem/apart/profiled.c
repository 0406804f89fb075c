/* A tool that counts two calls, and a program that spins on a flag. */
#include <pshmem.h>

#include <stdio.h>

static int starts, puts_made;
static volatile long flag;

void shmem_init(void)
{
    starts++;
    pshmem_init();
}

void shmem_long_p(long *dest, long value, int pe)
{
    puts_made++;
    pshmem_long_p(dest, value, pe);
}

int main(void)
{
    shmem_init();
    shmem_pcontrol(1, "ring");
    int next = (shmem_my_pe() + 1) % shmem_n_pes();
    shmem_p((long *)&flag, 1, next);
    shmem_barrier_all();
    shmem_long_p((long *)&flag, 2, next);
    while (flag != 2) {
    }
    if (shmem_my_pe() == 0) {
        printf("%d start, %d puts, flag %ld\n", starts, puts_made, flag);
    }
    shmem_finalize();
    return 0;
}
