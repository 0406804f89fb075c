/* The MPI conformance suite: conformance CHECK|all THRESHOLD...
 *
 * All ranks draw the same seeded numbers, so each can work out alone what it should get. */
#pragma once

#include "check.h"

enum {
    MOST_RANKS = 16,
    MOST_SIZES = 32
};

extern int rank, ranks, left, right;

/* Message sizes in bytes: small ones, and those just below, at and above each threshold. */
extern int sizes[MOST_SIZES], size_count;
int greatest_size(void);

/* From 0 to below `limit`. Every rank must draw equally often. */
int draw(int limit);

/* Zeroed, and freed when the check ends. */
void *allocate(int count, size_t size);
void free_all(void);

/* Bytes that depend on a label. */
unsigned char *pattern(int bytes, int label);
bool has_pattern(const void *data, int bytes, int label);

#define CONFORMS(name, claim) void test_##name(void);
#include "checks.def"
#undef CONFORMS
