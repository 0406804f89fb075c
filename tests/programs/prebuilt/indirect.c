/* All its MPI calls are in its library. */
#include "part.h"

int main(int argc, char **argv)
{
    (void)argv;
    int rank = part_start();
    part_swap(rank);
    part_barrier();
    if (argc > 1 && rank == 1) {
        part_call_what_is_lacking();
    }
    printf("%d", part_swap(0));
    part_finish();
    return 0;
}
