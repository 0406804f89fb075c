/* Loads and stores in the memory of the node's other PEs. */
#include "suite.h"

#include <unistd.h>

void test_pointers(void)
{
    static int global;
    int *block = shmem_malloc(sizeof *block);
    global = me;
    shmem_barrier_all();
    int on_node = 0;
    for (int pe = 0; pe < pes; pe++) {
        const int *pointer = shmem_ptr(&global, pe);
        int place = shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED);
        CHECK(pointer != NULL ? *pointer == pe && place == on_node++ : place == -1);
    }
    CHECK(on_node == shmem_team_n_pes(SHMEM_TEAM_SHARED) && shmem_ptr(&global, me) == &global);
    int next = (shmem_team_my_pe(SHMEM_TEAM_SHARED) + 1) % shmem_team_n_pes(SHMEM_TEAM_SHARED);
    *(int *)shmem_team_ptr(SHMEM_TEAM_SHARED, block, next) = next + 1;
    shmem_team_sync(SHMEM_TEAM_SHARED);
    CHECK(*block == shmem_team_my_pe(SHMEM_TEAM_SHARED) + 1);
    shmem_free(block);
}

/* PE 0 sets PE 1's flag after 100 us. Reports how much later PE 1 knows. */
static void time_store(const char *name, bool waits, bool storer_spins)
{
    static volatile long flag;
    volatile long *others = shmem_ptr((long *)&flag, me ^ 1);
    flag = 0;
    double start = start_together();
    if (me == 0) {
        usleep(100);
        *others = 1;
        while (storer_spins && flag == 0) {
        }
    } else if (me == 1) {
        if (waits) {
            shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
        }
        while (flag == 0) {
        }
        orrery_metric(name, shmemx_wtime() - start - 100e-6, "s", ORRERY_MAX);
        *others = 1;
    }
    start_together();
}

/* For two PEs on each node. */
void time_pointers(void)
{
    CHECK(shmem_ptr(&me, me ^ 1) != NULL && shmem_ptr(&me, me ^ 2) == NULL);
    time_store("wait", true, false);
    time_store("wait_for_spinner", true, true);
    time_store("spin", false, true);
}
