/* A lock is 32 symmetric bits that start as zero. */
#pragma once

#include <stdbool.h>

void lock_set(volatile void *lock);
void lock_clear(volatile void *lock);

/* Whether the caller got it. */
bool lock_try(volatile void *lock);
