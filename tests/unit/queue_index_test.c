/* The index against a walk along the queue. */
#include "models/engine/containers/queue_index.h"
#include "tests/harness/harness.h"

typedef struct item {
    queue_label_t label;
    bool is_marked;
} item_t;

static bool agree(int a, int b)
{
    return a == b || a == QUEUE_ANY || b == QUEUE_ANY;
}

static queue_find_t walk(const GPtrArray *queue, queue_label_t wanted)
{
    queue_find_t find = {0};
    for (; find.passed < queue->len; find.passed++) {
        item_t *item = queue->pdata[find.passed];
        if (item->label.context == wanted.context && agree(item->label.source, wanted.source) &&
            agree(item->label.tag, wanted.tag)) {
            find.item = item;
            break;
        }
        find.before = item;
        find.marked_passed += item->is_marked;
    }
    return find;
}

static queue_label_t draw_label(GRand *random)
{
    return (queue_label_t){(uint64_t)g_rand_int_range(random, 0, 3),
                           g_rand_int_range(random, QUEUE_ANY, 12),
                           g_rand_int_range(random, QUEUE_ANY, 12)};
}

TEST(an_index_finds_what_a_walk_finds_with_wildcards_on_either_side)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    queue_index_t *index = NULL;
    for (int step = 0; step < 20000; step++) {
        /* The queue grows to hundreds of items, and empties again. */
        if (queue->len == 0 || g_rand_double(random) < (step % 4000 < 1500 ? 0.7 : 0.3)) {
            item_t *item = g_new(item_t, 1);
            *item = (item_t){draw_label(random), g_rand_boolean(random)};
            index = index != NULL ? index : queue_index_new();
            queue_index_append(index, item, item->label, item->is_marked);
            g_ptr_array_add(queue, item);
            continue;
        }
        queue_label_t wanted = draw_label(random);
        queue_find_t found = queue_index_find(index, wanted);
        queue_find_t expected = walk(queue, wanted);
        INSIST(memcmp(&found, &expected, sizeof found) == 0);
        void *taken = found.item != NULL ? found.item : queue->pdata[queue->len / 2];
        index = queue_index_remove(index, taken);
        g_ptr_array_remove(queue, taken);
        CHECK((index == NULL) == (queue->len == 0));
    }
}
