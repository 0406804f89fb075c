/* The base of the fs segment, through which code finds its thread-local variables. */
#pragma once

/* The caller must not keep the address of such a variable across this call. */
void thread_pointer_set(void *pointer);
