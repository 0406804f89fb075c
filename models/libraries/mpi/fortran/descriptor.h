/* How gfortran, from release 8 on, passes an argument of assumed rank. */
#pragma once

#include <stddef.h>

enum {
    FORTRAN_MOST_DIMENSIONS = 15
};

typedef struct descriptor {
    void *base; /* of the first element */
    size_t offset;
    size_t element_bytes;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span; /* the bytes in a stride of one */
    struct {
        ptrdiff_t stride, first, last;
    } dimensions[];
} descriptor_t;
