/* The arrays on which adlib-collective and adlib-direct time one operation, and its check. */
#pragma once

#include "bench.h"

typedef enum operation {
    OP_HALO,
    OP_FACES,
    OP_REMAP,
    OP_BROADCAST,
    OP_SUM,
    OP_SHIFT,
    OP_CSHIFT,
    OP_SKEW,
    OP_GATHER,
    OP_SCATTER,
    OP_COMBINE,
    OP_MAXLOC,
    OP_DOT,
    OP_SUM_DIM,
    OP_COUNT
} operation_t;

typedef struct operands {
    operation_t op;
    adlib_array_t from; /* a square of doubles on a 2-D grid; for a halo, with one ghost cell */
    adlib_array_t to;   /* for a remap, in blocks of rows over all ranks */
    adlib_array_t subscripts[2], amounts;
    adlib_result_t result;
} operands_t;

operands_t operands_new(const bench_t *bench, const char *distribution);

/* How far the caller's part of the result is from what the operation should have left. */
double operands_error(const bench_t *bench, const operands_t *operands);
