/* Times small pieces of work on a host that may be busy with others. Each is run in every one of
 * many rounds, so that a slow spell does not fall on only one of them. */
#pragma once

#include <glib.h>

enum {
    STOPWATCH_MOST_ROUNDS = 40
};

typedef struct benchmark {
    void (*run)(struct benchmark *benchmark);
    long count; /* of the operations in a run */

    /* For `run`. */
    void (*probe)(long count);
    void *memory;
    size_t bytes;
    void **chains[2];
    int gap;

    double rounds[STOPWATCH_MOST_ROUNDS];
    /* The results, for one operation. The first is the median. The second shows sizes, which
     * others' use of the host can only shrink. */
    double seconds, least_seconds;
} benchmark_t;

/* Returns the list's own copy. */
benchmark_t *stopwatch_add(GPtrArray *list, benchmark_t benchmark);

void stopwatch_run(const GPtrArray *list);
