/* Finds what a thread writes in a parallel region. Shared memory is read-only; the first write to a
 * page faults and keeps a twin of it, and a checkpoint is the difference of the two. */
#pragma once

#include "cape_sim/checkpoint/checkpoint.h"

/* Once for each thread of the host. */
void tracker_catch_faults(void);

void tracker_start(void);
void tracker_stop(void);

/* False outside a region, and for private memory. */
bool tracker_covers(const volatile void *address);

/* For the kernel, which fails a write to a read-only page and raises no fault. */
void tracker_expect_write(void *start, size_t bytes);

/* Takes back the writes to memory whose content no longer matters, so that they are not sent. */
void tracker_forget(void *start, size_t bytes);

/* These write a checkpoint and return its size. A release holds no reductions, and its changes
 * stop being the thread's own. */
size_t tracker_save(void *memory);
size_t tracker_release(void *memory);

void tracker_catch_up(const checkpoint_header_t *changes);

/* Memory becomes what it was before the thread's own changes, with these. */
void tracker_inject(const checkpoint_header_t *merged, size_t bytes);
void tracker_load_image(const unsigned char *image, size_t bytes);
