/* A checkpoint's L section: each thread's share of each reduction variable, by ascending address.
 * Shares start from the operator's neutral value, so the variable's own is counted once. */
#pragma once

#include "cape_sim/checkpoint/checkpoint.h"

enum {
    REDUCTION_MOST_BYTES = sizeof(long double _Complex)
};

/* It is stored as far as the end of its value. */
typedef struct reduction {
    uint32_t address;
    uint8_t offset; /* within that word */
    uint8_t bytes;
    uint8_t type, operation; /* as in cape_reductions.h */
    unsigned char value[REDUCTION_MOST_BYTES];
} reduction_t;

reduction_t reduction_new(size_t image_offset, const void *share, int type, int operation);

/* Orders them by variable; 0 for two shares of one reduction. */
int reduction_compare(const reduction_t *one, const reduction_t *other);

/* Folds the share into a variable, or into another share's value. */
void reduction_fold(const reduction_t *share, void *variable);

size_t reduction_image_offset(const reduction_t *reduction);

typedef struct reduction_reader {
    const unsigned char *at, *end;
} reduction_reader_t;

reduction_reader_t reductions_read(const checkpoint_header_t *checkpoint, size_t bytes);
bool reductions_next(reduction_reader_t *reader, reduction_t *reduction);

/* Returns the bytes written. */
size_t reduction_write(const reduction_t *reduction, void *memory);
