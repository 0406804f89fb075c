/* Checkpoints as the monitors hold them, and the two ways to make one of several. */
#pragma once

#include "cape_sim/checkpoint/checkpoint.h"

#include <glib.h>

/* For g_bytes_new_take(). Large ones come in huge pages, which the host maps much sooner. */
void *checkpoint_allocate(size_t bytes);

static inline const checkpoint_header_t *checkpoint_of(GBytes *checkpoint)
{
    return g_bytes_get_data(checkpoint, NULL);
}

/* An empty list that owns what is added to it. */
GPtrArray *checkpoint_list(void);

GBytes *checkpoint_empty(checkpoint_header_t header);
bool checkpoint_has_runs(GBytes *checkpoint);

/* Each of these returns a new reference, and leaves its arguments to the caller. */
typedef GBytes *(*combiner_t)(GBytes *earlier, GBytes *later);

/* Of changes made at the same time. Runs that only touch stay apart, as in the paper. If either has
 * releases, their memories had drifted apart, and only the headers are merged. */
GBytes *checkpoint_merge(GBytes *earlier, GBytes *later);

/* Of changes made one after the other; without reductions. */
GBytes *checkpoint_compose(GBytes *one, GBytes *other);

/* Combines neighbours in pairs until one is left. `count` is at least 1. */
GBytes *checkpoints_fold(GBytes *const *checkpoints, size_t count, combiner_t combine);
