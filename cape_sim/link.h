/* The memory through which the monitors drive the program's processes, one for each OpenMP thread.
 *
 * Only one side runs at a time. A monitor writes an order and gives the thread its turn; the thread
 * obeys, writes a call and gives the turn back. A checkpoint or an image goes in `data`. */
#pragma once

#include "cape_sim/checkpoint/checkpoint.h"
#include "models/hardware/core/model/spec.h"
#include "models/hardware/core/model/work.h"

#include <limits.h>
#include <semaphore.h>
#include <sys/types.h>

/* Holds the number of the link's file descriptor. */
#define LINK_VARIABLE "ORRERY_CAPE_LINK"

/* Only what is used takes memory. */
#define LINK_BYTES (sizeof(link_t) + 2 * IMAGE_MOST_BYTES)

enum {
    LINK_MOST_THREADS = 4096,
    LINK_MOST_SEGMENTS = 64,
    LINK_TEXT_BYTES = 512
};

typedef enum order_kind {
    ORDER_RESUME,   /* catch up, and run the program until its next call */
    ORDER_CATCH_UP, /* take in the changes in `data`, if any, and keep the thread's own */
    ORDER_SAVE,     /* put the thread's changes in `data` */
    ORDER_INJECT,   /* replace them with the merged changes in `data` */
    ORDER_SAVE_IMAGE,
    ORDER_LOAD_IMAGE
} order_kind_t;

/* What a call returns. */
typedef struct answer {
    bool is_granted;
    uint64_t first, end; /* a chunk of iterations */
    double time;
} answer_t;

/* These are for the home node. */
typedef enum request_kind {
    REQUEST_LOCK,
    REQUEST_TRY_LOCK,
    REQUEST_UNLOCK, /* with the thread's changes */
    REQUEST_FLUSH,  /* likewise */
    REQUEST_CHUNK,
    REQUEST_GUIDED_CHUNK
} request_kind_t;

static inline bool request_releases(request_kind_t kind)
{
    return kind == REQUEST_UNLOCK || kind == REQUEST_FLUSH;
}

typedef struct request {
    request_kind_t kind;
    uint64_t key;  /* of the lock or the loop */
    uint64_t turn; /* a lock is granted only for the turn that it was last unlocked with */
    uint64_t iterations, chunk;
} request_t;

typedef enum call_kind {
    CALL_OBEYED, /* any order but ORDER_RESUME */
    CALL_FORK,
    CALL_JOIN,
    CALL_HOME,
    CALL_CLOCK,
    CALL_SLEEP,
    CALL_METRIC,
    CALL_EXITING,
    CALL_ENDED /* stands for the end of its process */
} call_kind_t;

/* What a thread has done since its last call. A piece of work counts by its flops or by its bytes,
 * whichever takes longer. */
typedef struct effort {
    work_t counted;
    double flops, bytes;
    bool has_declared_bytes, has_used_seed;
    size_t faults, compared_bytes;
    bool has_conflict; /* between its own changes and those it caught up with */
    size_t conflict_offset;
} effort_t;

typedef struct call {
    call_kind_t kind;
    int threads;       /* of a fork */
    meeting_t meeting; /* of a join */
    int status;        /* of an end */
    request_t request;
    double value; /* of a metric, or the seconds of a sleep */
    int combine;  /* of a metric, whose name and unit are in `data` */
    effort_t work;
} call_t;

typedef enum segment_kind {
    SEGMENT_DATA,
    SEGMENT_STACK,
    SEGMENT_HEAP
} segment_kind_t;

/* A part of the image, in whole pages. */
typedef struct image_segment {
    segment_kind_t kind;
    char *start;
    size_t offset, bytes;
    uintptr_t module_base;
    char module[PATH_MAX]; /* empty for the program itself */
} image_segment_t;

typedef struct link {
    /* Set before the program starts. */
    size_t layout_bytes; /* sizeof(link_t), in case the program has found another release */
    int usual_threads;
    size_t stack_bytes;
    unsigned seed;
    bool counts_code;
    double host_speed; /* 0 unless the code is timed */

    order_kind_t order;
    answer_t answer;
    double flops_per_byte; /* of the node: where declared work becomes bound by memory */
    core_spec_t core;      /* of the node, if code is counted */
    call_t call;
    size_t data_bytes;

    /* Left by a thread that is about to die. */
    char last_words[LINK_TEXT_BYTES];

    /* Set at each fork. The heap is the last segment. */
    int segment_count;
    image_segment_t segments[LINK_MOST_SEGMENTS];
    pid_t processes[LINK_MOST_THREADS];

    sem_t monitor_turn;
    sem_t thread_turns[LINK_MOST_THREADS];
    _Alignas(PAGE_BYTES) unsigned char data[];
} link_t;

/* The one that holds that offset in the image. */
static inline const image_segment_t *link_segment_at(const link_t *link, size_t offset)
{
    const image_segment_t *segment = &link->segments[link->segment_count - 1];
    while (segment->offset > offset) {
        segment--;
    }
    return segment;
}
