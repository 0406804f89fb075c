/* A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, JACM 37(2), 1990). Times that are not negative
 * sort as their bits do, so an event is filed by the highest digit in which its time differs from
 * the clock. When the clock enters a bucket, that bucket's events are filed again, lower down.
 *
 * No two events are ever compared, and the cost of one hardly depends on how many there are. Equal
 * times stay together and in order, so they need no sequence numbers. */
#include "models/engine/events.h"

#include "models/engine/containers/pool.h"

#include <assert.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    DIGIT_BITS = 6,
    DIGITS = 1 << DIGIT_BITS,
    LEVELS = (64 + DIGIT_BITS - 1) / DIGIT_BITS,
    BLOCK_ENTRIES = 31
};

typedef struct entry {
    uint64_t time;
    event_t *event;
} entry_t;

typedef struct block {
    struct block *next;
    size_t count;
    entry_t entries[BLOCK_ENTRIES];
} block_t;

/* First in, first out. */
typedef struct bucket {
    block_t *first, *last;
    uint64_t earliest;
} bucket_t;

static struct {
    uint64_t now;
    bucket_t due; /* at `now` */
    size_t fired; /* of its first block */
    unsigned levels_in_use;
    uint64_t digits_in_use[LEVELS];
    bucket_t buckets[LEVELS][DIGITS];
    block_t *spare_blocks;
} queue;

double events_now;

static double seconds_of(uint64_t bits)
{
    double time = 0;
    memcpy(&time, &bits, sizeof time);
    return time;
}

static void add_block(bucket_t *bucket)
{
    block_t *block = queue.spare_blocks != NULL ? queue.spare_blocks : pool_keep(sizeof *block);
    queue.spare_blocks = block->next;
    block->next = NULL;
    block->count = 0;
    *(bucket->first != NULL ? &bucket->last->next : &bucket->first) = block;
    bucket->last = block;
}

/* Returns the block that followed it. */
static block_t *drop_block(block_t *block)
{
    block_t *next = block->next;
    block->next = queue.spare_blocks;
    queue.spare_blocks = block;
    return next;
}

static inline void file_entry(entry_t entry)
{
    bucket_t *bucket = &queue.due;
    if (entry.time != queue.now) {
        unsigned level = (unsigned)(63 - __builtin_clzll(entry.time ^ queue.now)) / DIGIT_BITS;
        unsigned digit = (entry.time >> level * DIGIT_BITS) % DIGITS;
        bucket = &queue.buckets[level][digit];
        bucket->earliest = bucket->first != NULL ? MIN(bucket->earliest, entry.time) : entry.time;
        queue.levels_in_use |= 1U << level;
        queue.digits_in_use[level] |= UINT64_C(1) << digit;
    }
    if (bucket->first == NULL || bucket->last->count == BLOCK_ENTRIES) {
        add_block(bucket);
    }
    bucket->last->entries[bucket->last->count++] = entry;
}

void events_schedule(event_t *event, double time)
{
    assert(time >= events_now);
    entry_t entry = {.event = event};
    memcpy(&entry.time, &time, sizeof time);
    file_entry(entry);
}

static bucket_t *earliest_bucket(void)
{
    int level = __builtin_ctz(queue.levels_in_use);
    return &queue.buckets[level][__builtin_ctzll(queue.digits_in_use[level])];
}

static void enter_earliest_bucket(void)
{
    bucket_t *bucket = earliest_bucket();
    block_t *block = bucket->first;
    uint64_t *digits = &queue.digits_in_use[__builtin_ctz(queue.levels_in_use)];
    *digits &= *digits - 1;
    queue.levels_in_use &= queue.levels_in_use - (*digits == 0);
    queue.now = bucket->earliest;
    events_now = seconds_of(queue.now);
    bucket->first = NULL;
    for (; block != NULL; block = drop_block(block)) {
        for (size_t i = 0; i < block->count; i++) {
            prefetch(block->entries[i].event, (size_t)2 * CACHE_LINE_BYTES);
            file_entry(block->entries[i]);
        }
    }
}

double events_next_time(void)
{
    return queue.due.first != NULL    ? events_now
           : queue.levels_in_use != 0 ? seconds_of(earliest_bucket()->earliest)
                                      : INFINITY;
}

bool events_fire_next(double horizon)
{
    if (queue.due.first == NULL) {
        if (queue.levels_in_use == 0 || seconds_of(earliest_bucket()->earliest) > horizon) {
            return false;
        }
        enter_earliest_bucket();
        assert(queue.due.first != NULL);
    }
    block_t *block = queue.due.first;
    event_t *event = block->entries[queue.fired++].event;
    if (queue.fired == block->count) {
        queue.due.first = drop_block(block);
        queue.fired = 0;
    }
    event->fire(event);
    return true;
}
