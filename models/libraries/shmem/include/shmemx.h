/* Orrery's extensions to SHMEM, for benchmarks. */
#ifndef ORRERY_SHMEMX_H
#define ORRERY_SHMEMX_H

#include <shmem.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Emulated seconds since the run began. All PEs' clocks agree. */
double shmemx_wtime(void);

/* Like shmem_malloc(), but the PEs meet outside the network, and all leave as the last comes. */
void *shmemx_malloc_untimed(size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
