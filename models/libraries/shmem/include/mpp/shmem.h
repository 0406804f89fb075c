/* SHMEM under its classic Cray name. */
#ifndef ORRERY_MPP_SHMEM_H
#define ORRERY_MPP_SHMEM_H

#pragma GCC system_header

#include <shmem.h>

/* Here these count 64-bit words, whatever their pointers' type. */
#undef shmem_put
#undef shmem_get
#undef shmem_iput
#undef shmem_iget

/* Macros, so that a program may still have variables of these names, or declare the calls. */
#define my_pe(...) _my_pe(__VA_ARGS__)
#define num_pes(...) _num_pes(__VA_ARGS__)

#endif
