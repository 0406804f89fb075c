/* Loops of a few instructions each, from whose speed `calibrate --here` learns the host's core. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* It does `count` operations, a multiple of PROBE_STEP. */
typedef void probe_t(long count);

enum {
    PROBE_STEP = 384,
    PROBE_WIDTHS = 3, /* of vectors: 16, 32 and 64 bytes */
    PROBE_STREAMS_BESIDE = 2,
    PROBE_MOST_GAP = 1024
};

/* Each operation waits for the one before. The last is a store, a load of it and an addition. */
probe_t probe_add_chain, probe_float_add_chain, probe_float_multiply_chain,
    probe_integer_divide_chain, probe_forwarding_chain;

/* None waits. The first has instructions of all kinds, and the last adds as often as it multiplies.
 */
probe_t probe_mixture, probe_adds, probe_loads, probe_stores, probe_multiplies_and_adds;

/* Short chains that multiply, add and shuffle; and calls of a function that does nothing. */
probe_t probe_vector_mixture, probe_calls;

/* NULL for a width that the host lacks. */
probe_t *probe_multiplies(int width);
probe_t *probe_divides(int width);

bool probe_has_fma(void);

/* Branches on each byte. */
void probe_branches(const unsigned char *bytes, long count);

/* Follows two chains of pointers in turn, with `gap` other instructions after each load. */
void probe_window(void **chains[2], int gap, long count);

void probe_read_in_order(const void *memory, size_t bytes);

/* Read the four quarters side by side, and the second writes them too. */
void probe_read(const void *memory, size_t bytes);
void probe_update(void *memory, size_t bytes);

/* Reads that many bytes as probe_read() does, and side by side with them twice as many of `other`.
 */
void probe_read_beside(const void *memory, const void *other, size_t bytes);
