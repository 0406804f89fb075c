/* The primitives that MPI, PVM and APlib have in common, so that one source times all three. A
 * program is linked once with each file in adapters/. Collectives take in every rank, their root is
 * rank 0, and `bytes` is one rank's piece. A buffer has at least a byte for each piece. */
#pragma once

#include "app.h"

typedef enum term_type {
    TERM_DOUBLE,
    TERM_BYTE /* unsigned, so sums wrap round */
} term_type_t;

/* What a reduction combines, and how. */
typedef struct terms {
    term_type_t type;
    int count;
    bool adds; /* if not, a function of the program's does nothing, and some rank's terms result */
} terms_t;

typedef void adapter_move_t(const app_t *app, const void *outgoing, void *incoming, int bytes);
typedef void adapter_combine_t(const app_t *app, const void *outgoing, void *incoming,
                               terms_t terms);

typedef struct adapter {
    /* All ranks call it before any collective, and it returns to all at app->start. */
    void (*assemble)(app_t *app);
    double (*clock)(void);
    void (*finish)(app_t *app);

    void (*send)(const app_t *app, int target, const void *data, int bytes);
    void (*receive)(const app_t *app, int source, void *data, int bytes);

    void (*barrier)(const app_t *app);
    void (*bcast)(const app_t *app, void *data, int bytes);
    adapter_move_t *scatter, *gather;
    adapter_combine_t *reduce; /* it may change `incoming` on any rank */

    /* NULL where the library has none; twins.def keeps such runs from starting. */
    adapter_move_t *allgather, *alltoall;
    adapter_combine_t *allreduce, *reduce_scatter, *scan;
} adapter_t;

extern const adapter_t adapter;

/* For libraries that cannot add bytes themselves. It declares a flop for each, as they would. */
static inline void adapter_add_bytes(unsigned char *sums, const unsigned char *terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] = (unsigned char)(sums[i] + terms[i]);
    }
    orrery_compute((double)count, 0);
}
