/* Locks, which the home node keeps. Taking one brings in what other threads have released, and
 * giving it back releases what this thread has written. */
#pragma once

#include "cape_sim/link.h"

/* A named critical section's key is the address of its name. An address has 47 bits. */
#define KEY_UNNAMED_CRITICAL 1
#define KEY_COMBINER 2
#define KEY_WIDE_ATOMIC 3
#define KEY_SHARES 4
#define KEY_LOCK(address, serial) ((uint64_t)((serial)&0x7fff) << 47 | (uintptr_t)(address))
#define KEY_ATOMIC(address) ((uint64_t)1 << 62 | (uintptr_t)(address))
#define KEY_ORDERED(loop) ((uint64_t)1 << 63 | (loop))

answer_t home_ask(request_t request);
void lock_take(uint64_t key, uint64_t turn);
void lock_give(uint64_t key, uint64_t next_turn);

/* Around each access of an atomic variable. */
void atomic_begin(const volatile void *address);
void atomic_finish(void);
void atomic_finish_load(void);
