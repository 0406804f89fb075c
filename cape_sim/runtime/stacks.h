/* The sequential code and each thread have a stack at an address of their own, the same in every
 * run. A process can reach only the sequential code's and its own thread's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In place of a thread's number. */
#define STACK_SEQUENTIAL (-1)

char *stack_top(int thread);
size_t stack_bytes(void);
void stack_allow(int thread, bool is_allowed);

/* Calls the function on that stack. */
void stack_run(int thread, void (*function)(void));

/* If a fault at that address is due to a stack, leaves the monitor the reason. */
void stack_explain_fault(const void *address);
