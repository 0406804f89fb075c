/* SHMEM's profiling interface. A tool defines a call such as shmem_put64 itself, and reaches
 * Orrery's by the same name with a p in front. */
#ifndef ORRERY_PSHMEM_H
#define ORRERY_PSHMEM_H

#pragma GCC system_header

#include <shmem.h>

#define ORRERY_SHMEM_CALL(result, name, parameters) ORRERY_SHMEM_EXPORT result p##name parameters;
#include <orrery_shmem_calls.h>
#undef ORRERY_SHMEM_CALL

#endif
