/* The operations of remote.h on symmetric addresses, checked and counted. */
#pragma once

#include "models/libraries/shmem/pe.h"

void access_put(void *dest, const void *source, size_t bytes, int pe);
void access_get(void *dest, const void *source, size_t bytes, int pe);

/* Within the caller's memory. */
void access_copy(void *dest, const void *source, size_t bytes);

/* Fails if a buffer of the caller's own is a null pointer. */
void access_check_local(const char *argument, const void *address, size_t bytes);

/* The atomic's word is the caller's own address of it. */
uint64_t access_atomic_fetch(atomic_t atomic, int pe);
void access_atomic(atomic_t atomic, int pe);
