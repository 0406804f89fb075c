/* What the NAS programs share. Their problems, layouts and verification values are those of NASA's
 * NAS Parallel Benchmarks (NPB) 3.3.1; the code is Orrery's own.
 *
 * A skeleton takes the same path as a real run, and skips only what nas_work() and `is_real` guard.
 * So no message's size and no declared amount may depend on the result of guarded arithmetic. */
#pragma once

#include "../app.h"

enum {
    CLASS_S,
    CLASS_W,
    CLASS_A,
    CLASS_B,
    CLASSES
};

typedef struct nas {
    app_t app;
    int class;
    bool is_real;
    double started, elapsed;
    size_t footprint; /* of its arrays so far */
    struct allocation *allocations;
} nas_t;

nas_t nas_start(int *argc, char ***argv);

/* Around the timed part. Starting is collective. */
void nas_start_timer(nas_t *nas);
void nas_stop_timer(nas_t *nas);

/* Reports the metrics, frees all memory and ends MPI. A real run must have passed its checks. */
void nas_finish(nas_t *nas, double operations);

/* Zeroed memory that lasts until nas_finish(). A skeleton's arrays are blank. */
void *nas_allocate(nas_t *nas, size_t count, size_t size);
void *nas_array(nas_t *nas, size_t count, size_t size);

/* For a large array that only a real run allocates. nas_array() counts its own. */
void nas_add_footprint(nas_t *nas, size_t bytes);

/* Declares work on some items, and says whether to really do it. */
bool nas_work(const nas_t *nas, size_t items, double flops_each, double bytes_each);

/* Fails a real run whose error exceeds the tolerance, or is not a number. */
void nas_verify(const nas_t *nas, const char *what, double error, double tolerance);

/* Rounds down. */
int log2_of(int number);

/* Where one of some nearly equal parts begins. */
static inline int part_start(int total, int parts, int part)
{
    return (int)((int64_t)total * part / parts);
}

/* NPB's random numbers: x <- 5^13 x mod 2^46. */
#define RANDOM_MULTIPLIER UINT64_C(1220703125)
#define RANDOM_SEED UINT64_C(314159265)

enum {
    RANDOM_BITS = 46,
    RANDOM_FLOPS = 4 /* multiply, mask, convert, scale */
};

static inline uint64_t random_times(uint64_t a, uint64_t b)
{
    return a * b & ((UINT64_C(1) << RANDOM_BITS) - 1);
}

/* In (0, 1). */
static inline double random_draw(uint64_t *state)
{
    *state = random_times(*state, RANDOM_MULTIPLIER);
    return (double)(int64_t)*state / (double)(INT64_C(1) << RANDOM_BITS);
}

/* The state that many draws later. */
uint64_t random_skip(uint64_t state, uint64_t draws);
