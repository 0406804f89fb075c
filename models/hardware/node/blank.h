/* Memory whose content does not matter; see orrery_blank(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* NULL when the address space is used up. */
void *blank_allocate(size_t bytes);

bool blank_contains(const void *address);

/* Moves a message's bytes, unless either end is blank. It charges nothing. */
void payload_move(void *to, const void *from, size_t bytes);
