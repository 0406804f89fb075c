/* A four-way heap. Most events schedule one successor, so the fired event's slot stays open for
 * it, and the pop and the push cost one walk down the heap between them. */
#include "models/engine/events.h"

#include <assert.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    ARITY = 4,
    FIRST_CAPACITY = 1024
};

__extension__ typedef unsigned __int128 sort_key_t;

typedef struct entry {
    uint64_t sequence;
    uint64_t time_bits; /* doubles that are not negative sort as their bits do */
    event_t *event;
} entry_t;

static struct {
    entry_t *entries;
    size_t count; /* includes the open slot */
    size_t capacity;
    uint64_t sequence;
    bool root_is_open;
} heap;

double events_now;

static sort_key_t key_of(const entry_t *entry)
{
    return (sort_key_t)entry->time_bits << 64 | entry->sequence;
}

static double time_of(const entry_t *entry)
{
    double time = 0;
    memcpy(&time, &entry->time_bits, sizeof time);
    return time;
}

static size_t earlier_of(size_t a, size_t b)
{
    /* Arithmetic, because a branch here is a coin toss for the predictor. */
    return a + (b - a) * (key_of(&heap.entries[b]) < key_of(&heap.entries[a]));
}

static size_t earliest_child(size_t first)
{
    if (first + ARITY <= heap.count) {
        return earlier_of(earlier_of(first, first + 1), earlier_of(first + 2, first + 3));
    }
    size_t earliest = first;
    for (size_t child = first + 1; child < heap.count; child++) {
        earliest = earlier_of(earliest, child);
    }
    return earliest;
}

static void fill_root(entry_t entry)
{
    size_t slot = 0;
    while (slot * ARITY + 1 < heap.count) {
        size_t child = earliest_child(slot * ARITY + 1);
        if (key_of(&entry) < key_of(&heap.entries[child])) {
            break;
        }
        heap.entries[slot] = heap.entries[child];
        slot = child;
    }
    heap.entries[slot] = entry;
    heap.root_is_open = false;
}

static void append(entry_t entry)
{
    if (heap.count == heap.capacity) {
        heap.capacity = MAX(FIRST_CAPACITY, 2 * heap.capacity);
        heap.entries = g_renew(entry_t, heap.entries, heap.capacity);
    }
    size_t slot = heap.count++;
    while (slot > 0 && key_of(&entry) < key_of(&heap.entries[(slot - 1) / ARITY])) {
        heap.entries[slot] = heap.entries[(slot - 1) / ARITY];
        slot = (slot - 1) / ARITY;
    }
    heap.entries[slot] = entry;
}

static void close_root(void)
{
    if (heap.root_is_open) {
        fill_root(heap.entries[--heap.count]);
    }
}

void events_schedule(event_t *event, double time)
{
    assert(time >= events_now);
    entry_t entry = {.sequence = heap.sequence++, .event = event};
    memcpy(&entry.time_bits, &time, sizeof time);
    if (heap.root_is_open) {
        fill_root(entry);
    } else {
        append(entry);
    }
}

double events_next_time(void)
{
    close_root();
    return heap.count > 0 ? time_of(&heap.entries[0]) : INFINITY;
}

bool events_fire_next(double horizon)
{
    close_root();
    if (heap.count == 0 || time_of(&heap.entries[0]) > horizon) {
        return false;
    }
    event_t *event = heap.entries[0].event;
    events_now = time_of(&heap.entries[0]);
    heap.root_is_open = true;
    /* The next event is most likely one of these, and its memory is most likely cold. */
    for (size_t child = 1; child <= ARITY && child < heap.count; child++) {
        __builtin_prefetch(heap.entries[child].event);
        __builtin_prefetch((const char *)heap.entries[child].event + CACHE_LINE_BYTES);
    }
    event->fire(event);
    return true;
}
