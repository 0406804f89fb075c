/* Shared memory, laid end to end: the data of the program and its libraries, the stack of the
 * sequential code, and the heap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* At a fork, with the lowest address in use on the sequential code's stack. */
void image_lay_out(const char *stack_pointer);

/* False if the address is not shared. */
bool image_find(const volatile void *address, size_t *offset);
void *image_address(size_t offset);

void image_protect(int protection);

/* As far as the heap is in use. */
size_t image_bytes(void);

/* Returns image_bytes(). */
size_t image_save(unsigned char *memory);
