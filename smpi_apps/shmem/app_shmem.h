/* What the built-in SHMEM programs add to app.h. All PEs share one copy of the code, so what is
 * symmetric is on the heap. */
#pragma once

#include "smpi_apps/app.h"

#include <shmemx.h>

/* Collective, and zeroed. It takes no time, so a program's timing still starts at zero. */
void *app_allocate_symmetric(const app_t *app, size_t count, size_t size);

/* The `bytes` setting. A put of nothing sends nothing, so the least message is one byte. */
size_t app_message_bytes(const app_t *app);
