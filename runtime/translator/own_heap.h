/* Gives each rank a heap of its own from the C library's malloc(). What it then costs a rank to
 * allocate, and where the memory lies, does not depend on the other ranks or on the emulator. */
#pragma once

#include <stddef.h>

/* Returns the bytes that a rank's state takes. */
size_t own_heap_init(int ranks);

/* Fills in that state. A rank may have a thread pointer of its own; otherwise that is NULL. */
void own_heap_create(void *state, void *thread_pointer);

/* Exchanges it with the C library's, and so the second call undoes the first. */
void own_heap_swap(void *state);
