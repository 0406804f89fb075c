/* What is known of the operations that have the names of the `collective` app's. As there, n is one
 * rank's piece. */
#pragma once

#include <stdbool.h>

/* A multiple that depends on the number of ranks. */
typedef enum multiple {
    TIMES_ONE,
    TIMES_ZERO,
    TIMES_P,
    OVER_P,
    TIMES_OTHERS, /* p - 1 */
    TIMES_OTHERS_TWICE,
    TIMES_PAIRS /* p (p - 1) */
} multiple_t;

double multiple_at(multiple_t multiple, double ranks);
const char *multiple_text(multiple_t multiple);

typedef struct operation {
    const char *name;
    multiple_t traffic; /* how many pieces of n bytes must pass between ranks, at the least */
    bool has_size, reduces, is_collective;
} operation_t;

/* NULL for a name that is the user's own. */
const operation_t *operation_find(const char *name);

/* Both are true of the user's own, which is NULL. */
bool operation_has_size(const operation_t *operation);
bool operation_is_collective(const operation_t *operation);

enum {
    EQUIVALENCE_MOST_STEPS = 2
};

/* Calls that do all that one call of `op` does. */
typedef struct equivalence {
    const char *op;
    struct step {
        const char *op; /* NULL after the last */
        multiple_t size, count;
    } steps[EQUIVALENCE_MOST_STEPS + 1];
} equivalence_t;

/* Ends with one whose op is NULL. */
extern const equivalence_t equivalences[];
