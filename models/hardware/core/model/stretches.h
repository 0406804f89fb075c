/* The threads of a rank stamp their lines with one count of instructions, which goes on through all
 * of them as the host runs them in turn. The stretches of that count that were a thread's own tell
 * how much it has done since a stamp, and whether the stamp is another thread's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    STRETCHES_KEPT = 256
};

/* It starts zeroed. */
typedef struct stretches {
    uint64_t count;
    struct stretch {
        uint64_t start, own_start; /* by the rank's count, and by the thread's */
    } latest[STRETCHES_KEPT];
} stretches_t;

/* The thread goes on when the two counts are these. */
void stretches_add(stretches_t *stretches, uint64_t count, uint64_t own_count);

/* The thread's own instructions among the last `age` before `now`, which is in its latest stretch.
 * Beyond those that are kept, that is estimated, and a stamp counts as its own. */
uint32_t stretches_own_age(const stretches_t *stretches, uint64_t now, uint32_t age,
                           bool *is_anothers);
