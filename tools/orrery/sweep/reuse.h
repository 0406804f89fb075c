/* Reuses finished runs, also when a changed sweep numbers them anew. A run is in runs/ID, or else
 * waits in kept/HASH. Its folder only ever moves in one step, and its record says what it is, so a
 * kill at any moment loses nothing.
 *
 * Shards do this side by side without a lock. Each removes and fills only its own runs/ID, and
 * copies from kept/, so that a second attempt to move the same run there finds it taken. */
#pragma once

#include "tools/orrery/sweep/sweep.h"

typedef struct reuse {
    const sweep_t *sweep;
    bool is_shared;     /* with other shards */
    bool is_fresh;      /* so no run is reused */
    GHashTable *placed; /* by hash, the folder in runs/ of a run that is where it belongs */
} reuse_t;

reuse_t reuse_new(const sweep_t *sweep, bool is_shared, bool is_fresh);

/* Moves each finished run that no longer has its number to kept/. */
bool reuse_sort_folders(reuse_t *reuse, GError **error);

/* Gives each of these runs the result and folder of a finished one like it, or else no folder. */
bool reuse_load(reuse_t *reuse, const GPtrArray *runs, GError **error);

/* Replaces a run's folder, in that folder of results, with a copy of another. */
bool reuse_copy(const char *from, const char *folder, const char *run_folder, GError **error);
