/* SHMEM under its classic Cray name. */
#ifndef ORRERY_MPP_SHMEM_H
#define ORRERY_MPP_SHMEM_H

#include <shmem.h>

/* Here these count 64-bit words, whatever their pointers' type. */
#undef shmem_put
#undef shmem_get
#undef shmem_iput
#undef shmem_iget

/* Macros, so that a program may still have variables of these names. */
#define my_pe() _my_pe()
#define num_pes() _num_pes()

#endif
