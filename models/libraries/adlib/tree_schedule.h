/* The tree schedule: a binomial tree over a group. Adlib's own shape is not published.
 *
 *   reduce      each member combines its children's data into its own, and sends that to its parent
 *   broadcast   each takes its parent's data, and passes it on, to its largest subtree first
 *
 * Either takes ceil(log2 P) messages in turn. The data is contiguous, so only a runtime that cannot
 * send in place packs it. */
#pragma once

#include "models/libraries/adlib/group.h"

enum {
    TREE_MOST_CHILDREN = 31
};

typedef struct tree_schedule {
    int parent; /* -1 at the root */
    int child_count;
    int children[TREE_MOST_CHILDREN]; /* from the smallest subtree */
    long elements;
    size_t element_bytes;
} tree_schedule_t;

/* The caller must be a member. */
tree_schedule_t tree_schedule_over(const adlib_group_t *group, int root, long elements,
                                   size_t element_bytes);

/* Combines a child's data into the caller's. */
typedef void (*tree_combiner_t)(void *context, const void *more);

/* Leaves the result at the root. */
void tree_schedule_reduce(const tree_schedule_t *tree, void *data, tree_combiner_t combine,
                          void *context);
void tree_schedule_broadcast(const tree_schedule_t *tree, void *data);
