/* A balanced tree gives an item's position. Items are also filed by label, in one table for each
 * combination of wildcards that has been asked for. */
#include "models/engine/containers/queue_index.h"

#include <glib.h>

/* The parts of a label that a table ignores. */
enum {
    IGNORES_SOURCE = 1,
    IGNORES_TAG = 2,
    TABLES = 4
};

typedef struct record {
    void *item;
    queue_label_t label;
    uint64_t age;
    GSequenceIter *place, *marked_place;
    GList links[TABLES];
} record_t;

typedef struct pile {
    queue_label_t label;
    GQueue records;
} pile_t;

struct queue_index {
    GSequence *all, *marked;
    GHashTable *by_item, *piles[TABLES];
    uint64_t appended;
};

static guint hash_label(const void *key)
{
    const queue_label_t *label = key;
    return ((guint)label->context * 1000003U + (guint)label->source) * 1000003U + (guint)label->tag;
}

static gboolean are_equal(const void *first, const void *second)
{
    const queue_label_t *a = first;
    const queue_label_t *b = second;
    return a->context == b->context && a->source == b->source && a->tag == b->tag;
}

static queue_label_t key_in(int table, queue_label_t label)
{
    return (queue_label_t){label.context, (table & IGNORES_SOURCE) != 0 ? 0 : label.source,
                           (table & IGNORES_TAG) != 0 ? 0 : label.tag};
}

static pile_t *pile_of(const queue_index_t *index, int table, queue_label_t label)
{
    queue_label_t key = key_in(table, label);
    return g_hash_table_lookup(index->piles[table], &key);
}

static void file_record(queue_index_t *index, int table, record_t *record)
{
    pile_t *pile = pile_of(index, table, record->label);
    if (pile == NULL) {
        pile = g_new0(pile_t, 1);
        pile->label = key_in(table, record->label);
        g_hash_table_add(index->piles[table], pile);
    }
    record->links[table].data = record;
    g_queue_push_tail_link(&pile->records, &record->links[table]);
}

queue_index_t *queue_index_new(void)
{
    queue_index_t *index = g_new(queue_index_t, 1);
    *index = (queue_index_t){.all = g_sequence_new(g_free),
                             .marked = g_sequence_new(NULL),
                             .by_item = g_hash_table_new(NULL, NULL)};
    return index;
}

void queue_index_append(queue_index_t *index, void *item, queue_label_t label, bool is_marked)
{
    record_t *record = g_new(record_t, 1);
    *record = (record_t){.item = item, .label = label, .age = index->appended++};
    record->place = g_sequence_append(index->all, record);
    record->marked_place = is_marked ? g_sequence_append(index->marked, record) : NULL;
    g_hash_table_insert(index->by_item, item, record);
    for (int table = 0; table < TABLES; table++) {
        if (index->piles[table] != NULL) {
            file_record(index, table, record);
        }
    }
}

static void free_index(queue_index_t *index)
{
    for (int table = 0; table < TABLES; table++) {
        g_clear_pointer(&index->piles[table], g_hash_table_unref);
    }
    g_hash_table_unref(index->by_item);
    g_sequence_free(index->marked);
    g_sequence_free(index->all);
    g_free(index);
}

queue_index_t *queue_index_remove(queue_index_t *index, const void *item)
{
    record_t *record = g_hash_table_lookup(index->by_item, item);
    for (int table = 0; table < TABLES; table++) {
        pile_t *pile = index->piles[table] != NULL ? pile_of(index, table, record->label) : NULL;
        if (pile != NULL && pile->records.length > 1) {
            g_queue_unlink(&pile->records, &record->links[table]);
        } else if (pile != NULL) {
            g_hash_table_remove(index->piles[table], pile);
        }
    }
    g_hash_table_remove(index->by_item, item);
    g_clear_pointer(&record->marked_place, g_sequence_remove);
    g_sequence_remove(record->place);
    if (g_sequence_is_empty(index->all)) {
        free_index(index);
        return NULL;
    }
    return index;
}

static void make_table(queue_index_t *index, int table)
{
    index->piles[table] = g_hash_table_new_full(hash_label, are_equal, g_free, NULL);
    for (GSequenceIter *at = g_sequence_get_begin_iter(index->all); !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        file_record(index, table, g_sequence_get(at));
    }
}

static record_t *find_oldest(queue_index_t *index, queue_label_t wanted)
{
    int table = (wanted.source == QUEUE_ANY ? IGNORES_SOURCE : 0) |
                (wanted.tag == QUEUE_ANY ? IGNORES_TAG : 0);
    const queue_label_t matching[] = {wanted,
                                      {wanted.context, QUEUE_ANY, wanted.tag},
                                      {wanted.context, wanted.source, QUEUE_ANY},
                                      {wanted.context, QUEUE_ANY, QUEUE_ANY}};
    if (index->piles[table] == NULL) {
        make_table(index, table);
    }
    record_t *oldest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(matching); i++) {
        const pile_t *pile = pile_of(index, table, matching[i]);
        record_t *first = pile != NULL ? pile->records.head->data : NULL;
        oldest = first != NULL && (oldest == NULL || first->age < oldest->age) ? first : oldest;
    }
    return oldest;
}

static int compare_ages(const void *first, const void *second, void *unused)
{
    (void)unused;
    uint64_t a = ((const record_t *)first)->age;
    uint64_t b = ((const record_t *)second)->age;
    return (a > b) - (a < b);
}

queue_find_t queue_index_find(queue_index_t *index, queue_label_t wanted)
{
    record_t *record = find_oldest(index, wanted);
    GSequenceIter *place = record != NULL ? record->place : g_sequence_get_end_iter(index->all);
    queue_find_t find = {.item = record != NULL ? record->item : NULL,
                         .passed = (size_t)g_sequence_iter_get_position(place)};
    record_t *before = find.passed > 0 ? g_sequence_get(g_sequence_iter_prev(place)) : NULL;
    find.before = before != NULL ? before->item : NULL;
    if (before != NULL && !g_sequence_is_empty(index->marked)) {
        find.marked_passed = (size_t)g_sequence_iter_get_position(
            g_sequence_search(index->marked, before, compare_ages, NULL));
    }
    return find;
}
