/* OpenSHMEM's environment variables. Each also has an older name that starts with SMA_. */
#pragma once

#include <glib.h>

/* What SHMEM_SYMMETRIC_SIZE asks for, if it is set. */
size_t environment_heap_bytes(size_t usual);

/* Each PE calls this as it starts. It prints what SHMEM_VERSION, SHMEM_INFO and SHMEM_DEBUG ask. */
void environment_report(void);

/* Prints a line, with the PE and its call, if SHMEM_DEBUG is set. */
void environment_debug(const char *format, ...) G_GNUC_PRINTF(1, 2);
