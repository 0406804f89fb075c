#include "models/libraries/adlib/tree_schedule.h"

#include "models/libraries/adlib/device.h"
#include "models/libraries/adlib/plan.h"

tree_schedule_t tree_schedule_over(const adlib_group_t *group, int root, long elements,
                                   size_t element_bytes)
{
    int size = team_size(group);
    int place = (team_member(group, library_self()->rank) - root + size) % size;
    tree_schedule_t tree = {.parent = -1, .elements = elements, .element_bytes = element_bytes};
    for (int bit = 1; bit < size && tree.parent < 0; bit *= 2) {
        if ((place & bit) != 0) {
            tree.parent = team_rank(group, (place - bit + root) % size);
        } else if (place + bit < size) {
            tree.children[tree.child_count++] = team_rank(group, (place + bit + root) % size);
        }
    }
    runtime_charge(COST_BLOCK, tree.child_count + (tree.parent >= 0));
    return tree;
}

static size_t bytes_of(const tree_schedule_t *tree)
{
    return (size_t)tree->elements * tree->element_bytes;
}

static void charge_packing(const tree_schedule_t *tree)
{
    plan_charge_packing(runtime_sends_in_place() ? 0 : tree->elements, tree->element_bytes);
}

static void take(const tree_schedule_t *tree, int peer, void *data)
{
    mpj_receive(peer, data, bytes_of(tree));
    mpj_wait();
    charge_packing(tree);
}

void tree_schedule_reduce(const tree_schedule_t *tree, void *data, tree_combiner_t combine,
                          void *context)
{
    g_autofree void *more = g_malloc(bytes_of(tree));
    for (int i = 0; i < tree->child_count; i++) {
        take(tree, tree->children[i], more);
        combine(context, more);
    }
    if (tree->parent >= 0) {
        charge_packing(tree);
        mpj_send(tree->parent, data, bytes_of(tree));
        mpj_wait();
    }
}

void tree_schedule_broadcast(const tree_schedule_t *tree, void *data)
{
    if (tree->parent >= 0) {
        take(tree, tree->parent, data);
    } else if (tree->child_count > 0) {
        charge_packing(tree); /* the others pass on the buffer that they got */
    }
    for (int i = tree->child_count - 1; i >= 0; i--) {
        mpj_send(tree->children[i], data, bytes_of(tree));
    }
    mpj_wait();
}
