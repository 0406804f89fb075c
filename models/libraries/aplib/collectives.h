/* What the collectives share: a tree over a scope, with binomial trees along its lines. */
#pragma once

#include "models/libraries/aplib/messages.h"

enum {
    TREE_NO_PARENT = -1,
    TREE_MOST_CHILDREN = 32 /* over the bits of a width and a height together */
};

/* One cell's part of it. */
typedef struct tree {
    signature_t signature;
    int parent;
    int count;
    int children[TREE_MOST_CHILDREN]; /* those with most below them first */
} tree_t;

/* For the call under way. Checks the scope and the root. */
tree_t tree_of(ap_scope_t scope, int root, size_t bytes);

void tree_broadcast(const tree_t *tree, void *data);

/* The tree must be of 0 bytes. */
void tree_sync(const tree_t *tree);
