/* Changes of stack. A context is the stack pointer of code that has stopped, with its registers
 * saved above it. Floating-point modes are not part of it; see float_state.h. */
#pragma once

typedef struct context context_t;

/* Stops the caller, and goes on with the context that `choose` returns, which may be the same. That
 * function runs on the stack of `lender`, a context that has stopped, or the caller's new one. */
void context_switch(context_t **saved, context_t *const *lender, context_t *(*choose)(void));

/* One that starts with `run`, which must not return. The top is a multiple of 16. */
context_t *context_new(void *stack_top, void (*run)(void));
