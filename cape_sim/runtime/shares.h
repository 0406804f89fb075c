/* A thread's shares of reductions, which it keeps until its next join or lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The variable must be in shared memory. */
void shares_add(volatile void *variable, const void *share, int type, int operation);
bool shares_are_kept(void);

/* As a checkpoint's L section. Returns its size. */
size_t shares_write(void *memory);
void shares_drop(void);

/* Makes them changes like any other. The caller must keep other threads from doing so. */
void shares_fold(void);
