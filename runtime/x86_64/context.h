/* Changes of stack. A context is the stack pointer of code that has stopped, with its registers
 * saved above it. Floating-point modes are not part of it; see float_state.h. */
#ifndef ORRERY_X86_64_CONTEXT_H
#define ORRERY_X86_64_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct context context_t;

/* Stops the caller, and goes on with the context that `choose` returns, which may be the same. That
 * function runs on the stack of `lender`, a context that has stopped, or the caller's new one. */
void context_switch(context_t **saved, context_t *const *lender, context_t *(*choose)(void));

/* What a stack needs beyond its useful bytes, for context_guard_stack(). */
#define CONTEXT_GUARD_BYTES (3 * 4096)

/* From the top page of a stack: makes it a fault to use more than that many bytes of it. Before
 * Linux 6.13 that takes two of the process's memory maps, and is done only if `may_take_maps`.
 * False if they have run out. */
bool context_guard_stack(size_t useful_bytes, bool may_take_maps);

#endif
