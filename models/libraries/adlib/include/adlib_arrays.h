/* Adlib's data model: groups of ranks, ranges of indices, and the arrays made of them. Include
 * <adlib.h>, and see docs/adlib.md. All three are plain values, which may be copied freely. No call
 * here communicates, but ranks that will share an array must describe it alike. */
#ifndef ORRERY_ADLIB_ARRAYS_H
#define ORRERY_ADLIB_ARRAYS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#include <initializer_list>
#define ADLIB_LIST_(type, ...) std::initializer_list<type>{__VA_ARGS__}.begin()
extern "C" {
#else
#define ADLIB_LIST_(type, ...) ((const type[]){__VA_ARGS__})
#endif
#pragma GCC visibility push(default)

/* Of a grid, and of an array. */
#define ADLIB_MOST_DIMENSIONS 7

/* Names that end in an underscore serve the macros, and are not for programs. */
#define ADLIB_EIGHTH_(a, b, c, d, e, f, g, eighth, ...) eighth
#define ADLIB_COUNTED_(type, ...)                                                                  \
    ADLIB_EIGHTH_(__VA_ARGS__, 7, 6, 5, 4, 3, 2, 1, 0), ADLIB_LIST_(type, __VA_ARGS__)

/* Groups: a grid of ranks, with none or some of its coordinates fixed. */

typedef struct adlib_group {
    const struct adlib_layout *grid;
    int fixed[ADLIB_MOST_DIMENSIONS]; /* -1 where the coordinate is free */
} adlib_group_t;

/* Arranges the first members of the active group, with the last dimension fastest. A side of 0 is
 * chosen to use as many as can be, so ADLIB_GRID(0, 0) is the squarest grid of them all. */
adlib_group_t adlib_grid(int dimensions, const int *sides);
#define ADLIB_GRID(...) adlib_grid(ADLIB_COUNTED_(int, __VA_ARGS__))

adlib_group_t adlib_restrict(adlib_group_t group, int dimension, int coordinate);

int adlib_size(adlib_group_t group);
int adlib_side(adlib_group_t group, int dimension);

/* The caller's place among the members, and in one dimension; -1 if it is no member. */
int adlib_member(adlib_group_t group);
int adlib_coordinate(adlib_group_t group, int dimension);

/* Operations are collective over the active group, which at first is a row of all ranks. */
adlib_group_t adlib_active(void);

/* Only the group's members run the statement that follows, and for it they are the active group. */
#define ADLIB_ON(group)                                                                            \
    for (adlib_scope_t_ ADLIB_SCOPE_(__LINE__)                                                     \
             __attribute__((cleanup(adlib_leave_))) = adlib_enter_(group);                         \
         ADLIB_SCOPE_(__LINE__).runs; ADLIB_SCOPE_(__LINE__).runs = false)

typedef struct adlib_scope {
    adlib_group_t outer;
    bool runs;
} adlib_scope_t_;

#define ADLIB_JOIN_(a, b) a##b
#define ADLIB_SCOPE_(line) ADLIB_JOIN_(adlib_scope_, line)
adlib_scope_t_ adlib_enter_(adlib_group_t group);
void adlib_leave_(const adlib_scope_t_ *scope);

/* Ranges: the indices from 0 to extent - 1, spread over one dimension of a grid. */

typedef struct adlib_range {
    long extent;

    /* The rest is the library's. Index i is cell base + i * stride of the whole range. */
    long base, stride, whole;
    long block;         /* cells that are dealt out at a time */
    const long *starts; /* or, if irregular, where each coordinate's block starts */
    const struct adlib_layout *grid;
    int dimension, parts, coordinate;
    int low_ghosts, high_ghosts;
} adlib_range_t;

/* Blocks of ceil(extent / side), so the last may be short or empty. */
adlib_range_t adlib_block(long extent, adlib_group_t grid, int dimension);
adlib_range_t adlib_cyclic(long extent, adlib_group_t grid, int dimension);
adlib_range_t adlib_block_cyclic(long extent, long block, adlib_group_t grid, int dimension);

/* One block for each coordinate, of these sizes. */
adlib_range_t adlib_irregular(const long *sizes, adlib_group_t grid, int dimension);

/* Not distributed: each holder of an array has all of it. */
adlib_range_t adlib_collapsed(long extent);

/* A block, irregular or collapsed range, with ghost cells before and after each block. */
adlib_range_t adlib_ghosts(adlib_range_t range, int low, int high);

/* The indices of `for (i = from; i < to; i += step)`, or of `i > to` if step is negative, numbered
 * from 0 and placed as before. ADLIB_END, as `to`, goes to whichever end. */
adlib_range_t adlib_subrange(adlib_range_t range, long from, long to, long step);
#define ADLIB_END LONG_MAX

/* The coordinate that holds the index, and the number of indices that the caller holds. */
int adlib_owner(adlib_range_t range, long index);
long adlib_local_extent(adlib_range_t range);

/* Arrays. One is replicated over each free dimension of its group that none of its ranges uses. */

typedef long adlib_type_t;
enum {
    ADLIB_BOOL = -7,
    ADLIB_BYTE, /* signed char */
    ADLIB_SHORT,
    ADLIB_INT,
    ADLIB_LONG,
    ADLIB_FLOAT,
    ADLIB_DOUBLE
};

/* Any other type, which can be moved but not reduced or printed. */
#define ADLIB_TYPE(type) ((adlib_type_t)sizeof(type))

typedef struct adlib_descriptor {
    int rank;
    adlib_type_t type;
    adlib_group_t group;
    adlib_range_t ranges[ADLIB_MOST_DIMENSIONS];
    void *data; /* in C's order; NULL outside the group */
    long strides[ADLIB_MOST_DIMENSIONS];

    /* The rest is the library's. */
    size_t storage;
    long pinned[ADLIB_MOST_DIMENSIONS]; /* for each of the storage's dimensions, a cell or -1 */
} adlib_array_t;

/* All of these start zeroed. An array of rank 0 has one element. */
adlib_array_t adlib_array(adlib_type_t type, adlib_group_t group, int rank,
                          const adlib_range_t *ranges);
#define ADLIB_ARRAY(type, group, ...)                                                              \
    adlib_array(type, group, ADLIB_COUNTED_(adlib_range_t, __VA_ARGS__))

/* Aligned with the model; and the same without one dimension, over which it is replicated. */
adlib_array_t adlib_array_like(adlib_type_t type, adlib_array_t model);
adlib_array_t adlib_array_without(adlib_type_t type, adlib_array_t model, int dimension);

/* Its sections go with it, and schedules that use it can no longer be executed. */
void adlib_free(adlib_array_t array);

/* Sections share their array's elements. A span keeps its dimension, as a subrange. A single index
 * drops it, and restricts the group to that index's holders. */

typedef struct adlib_subscript {
    long from, to, step;
    bool is_single;
} adlib_subscript_t;

adlib_subscript_t adlib_span(long from, long to, long step);
adlib_subscript_t adlib_single(long index);
#define ADLIB_WHOLE adlib_span(0, ADLIB_END, 1)

adlib_array_t adlib_section(adlib_array_t array, int count, const adlib_subscript_t *subscripts);
#define ADLIB_SECTION(array, ...)                                                                  \
    adlib_section(array, ADLIB_COUNTED_(adlib_subscript_t, __VA_ARGS__))

/* Loops over the indices that the caller holds. An index serves every array with that range. */

typedef struct adlib_location {
    long global;

    /* The rest is the library's. */
    long slot, pitch;
    long left, step, slot_step;
} adlib_index_t;

#define ADLIB_FOR(index, range) ADLIB_FOR_SPAN (index, range, 0, ADLIB_END, 1)

/* Only over a span, as in adlib_subrange(), but with the range's own numbers. */
#define ADLIB_FOR_SPAN(index, range, from, to, step)                                               \
    for (adlib_loop_t_ index##_loop_ = adlib_loop_(range, from, to, step); index##_loop_.runs;     \
         index##_loop_.runs = false)                                                               \
        for (adlib_index_t index = adlib_resume_(&index##_loop_); index.left > 0;                  \
             index = index.left > 1 ? adlib_step_(index) : adlib_resume_(&index##_loop_))

/* One index, which the caller must hold. */
adlib_index_t adlib_index(adlib_range_t range, long global);

/* So many indices on, in the same block or its ghost cells. */
static inline adlib_index_t adlib_near(adlib_index_t index, long distance)
{
    index.global += distance;
    index.slot += distance * index.pitch;
    return index;
}

/* An element, to read or assign. With -DADLIB_CHECKED, a wrong type or index ends the run. */
#ifdef ADLIB_CHECKED
#define ADLIB_AT(type, array, ...)                                                                 \
    (*(type *)adlib_checked_(array, sizeof(type), ADLIB_COUNTED_(adlib_index_t, __VA_ARGS__),      \
                             #array, __FILE__, __LINE__))
#else
#define ADLIB_AT(type, array, ...)                                                                 \
    (((type *)(array)                                                                              \
          .data)[ADLIB_EIGHTH_(__VA_ARGS__, ADLIB_7_, ADLIB_6_, ADLIB_5_, ADLIB_4_, ADLIB_3_,      \
                               ADLIB_2_, ADLIB_1_, 0)((array).strides, 0, __VA_ARGS__)])
#endif

#define ADLIB_1_(strides, at, index) (index).slot *strides[at]
#define ADLIB_2_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_1_(s, at + 1, __VA_ARGS__)
#define ADLIB_3_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_2_(s, at + 1, __VA_ARGS__)
#define ADLIB_4_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_3_(s, at + 1, __VA_ARGS__)
#define ADLIB_5_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_4_(s, at + 1, __VA_ARGS__)
#define ADLIB_6_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_5_(s, at + 1, __VA_ARGS__)
#define ADLIB_7_(s, at, index, ...) ADLIB_1_(s, at, index) + ADLIB_6_(s, at + 1, __VA_ARGS__)

void *adlib_checked_(adlib_array_t array, size_t size, int count, const adlib_index_t *indices,
                     const char *name, const char *file, int line);

typedef struct adlib_loop {
    adlib_range_t span;
    long from, step, pitch, next;
    bool runs;
} adlib_loop_t_;

adlib_loop_t_ adlib_loop_(adlib_range_t range, long from, long to, long step);
adlib_index_t adlib_resume_(adlib_loop_t_ *loop);

static inline adlib_index_t adlib_step_(adlib_index_t index)
{
    index.global += index.step;
    index.slot += index.slot_step;
    index.left--;
    return index;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
