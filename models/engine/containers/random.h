/* Small seeded streams, one for each rank or link. This is SplitMix64 (Steele, Lea and Flood, "Fast
 * Splittable Pseudorandom Number Generators", 2014). */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream_t;

static inline uint64_t random_next(random_stream_t *stream)
{
    uint64_t bits = stream->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline random_stream_t random_stream(uint32_t seed, uint32_t number)
{
    random_stream_t first = {(uint64_t)seed << 32 | number};
    return (random_stream_t){random_next(&first)};
}

/* The time to the next arrival of a Poisson process. */
static inline double random_gap(random_stream_t *stream, double mean)
{
    return -mean * log1p(-ldexp((double)(random_next(stream) >> 11), -53));
}
