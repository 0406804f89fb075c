/* A quiet, and then the switches' barrier if the platform has one. If not, dissemination (Hensgen,
 * Finkel and Manber, IJPP 17(1), 1988): in each of ceil(log2 P) rounds, a signal to the PE 2^round
 * places on. */
#include "models/libraries/shmem/active_set.h"
#include "models/libraries/shmem/symmetric.h"

void barrier_of_set(const active_set_t *set)
{
    pe_complete();
    if (remote_has_barrier()) {
        remote_barrier(set->pes);
        return;
    }
    for (int round = 0; 1 << round < set->size; round++) {
        active_set_signal(set, set->own + (1 << round), SYNC_BARRIER + round);
        active_set_await(set, SYNC_BARRIER + round);
    }
}

void barrier_of_all(void)
{
    active_set_t set = active_set_of(0, 0, job_size(), symmetric_library_sync());
    barrier_of_set(&set);
}

void shmem_barrier_all(void)
{
    PE_ENTER();
    barrier_of_all();
}

void shmem_barrier(int PE_start, int logPE_stride, int PE_size, long *pSync)
{
    PE_ENTER();
    active_set_t set = active_set_of(PE_start, logPE_stride, PE_size, pSync);
    barrier_of_set(&set);
}
