/* It links no MPI, and opens the library that its argument names. */
#include "part.h"

#include <dlfcn.h>

#define FIND(handle, name) (__extension__(__typeof__(name) *) dlsym(handle, #name))

int main(int argc, char **argv)
{
    CHECK(argc == 2 && dlopen("libabsent.so", RTLD_NOW) == NULL && dlerror() != NULL);
    void *part = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
    CHECK(part != NULL && dlopen(argv[1], RTLD_LAZY) == part);
    int rank = FIND(part, part_start)();
    FIND(RTLD_DEFAULT, part_swap)(rank);
    *(int *)dlsym(part, "part_per_thread") = rank;
    FIND(part, part_barrier)();
    CHECK(FIND(part, part_sum)() == 11 + rank);
    printf("%d", FIND(part, part_swap)(0));

    /* SimGrid has the second. */
    void *mpi = dlopen("libmpi.so", RTLD_NOW);
    CHECK(mpi != NULL && dlsym(mpi, "MPI_Wtime") != NULL);
    CHECK(dlsym(RTLD_DEFAULT, "MPI_COMM_WORLD") == NULL);
    FIND(part, part_finish)();
    return 0;
}
