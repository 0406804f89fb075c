/* A search of a queue costs emulated time for each entry that it passes over. This tells how many
 * that would be, without passing over them on the host. The owner keeps its queue as well, makes an
 * index once a search has been long, and from then on tells it of every change. */
#pragma once

#include "models/engine/events.h"

#include <stdint.h>

enum {
    QUEUE_ANY = -1,
    QUEUE_LONG_SEARCH = 128 /* passing over fewer is quicker than keeping an index */
};

/* Two match if they agree in everything, or have QUEUE_ANY as source or tag where they do not. */
typedef struct queue_label {
    uint64_t context;
    int source, tag;
} queue_label_t;

typedef struct queue_find {
    void *item;   /* the oldest that matches; NULL if none does */
    void *before; /* the last that a search would pass over; NULL if there is none */
    size_t passed, marked_passed;
} queue_find_t;

typedef struct queue_index queue_index_t;

COLD queue_index_t *queue_index_new(void);

COLD void queue_index_append(queue_index_t *index, void *item, queue_label_t label, bool is_marked);

/* Returns the index, or NULL if that was its last item; it has then been freed. */
COLD queue_index_t *queue_index_remove(queue_index_t *index, const void *item);

COLD queue_find_t queue_index_find(queue_index_t *index, queue_label_t wanted);
