#include "models/hardware/core/model/stretches.h"

#include <sys/param.h>

static const struct stretch *numbered(const stretches_t *stretches, uint64_t number)
{
    return &stretches->latest[number % STRETCHES_KEPT];
}

void stretches_add(stretches_t *stretches, uint64_t count, uint64_t own_count)
{
    const struct stretch *last = numbered(stretches, stretches->count - 1);
    if (stretches->count == 0 || count - last->start != own_count - last->own_start) {
        stretches->latest[stretches->count++ % STRETCHES_KEPT] = (struct stretch){count, own_count};
    }
}

uint32_t stretches_own_age(const stretches_t *stretches, uint64_t now, uint32_t age,
                           bool *is_anothers)
{
    uint64_t then = now - age;
    uint64_t low = stretches->count - MIN(stretches->count, STRETCHES_KEPT);
    uint64_t high = stretches->count - 1;
    const struct stretch *oldest = numbered(stretches, low);
    const struct stretch *newest = numbered(stretches, high);
    uint64_t own_now = newest->own_start + (now - newest->start);
    *is_anothers = low == 0 && then < oldest->start;
    if (then >= newest->start) {
        return age;
    }
    if (then < oldest->start) {
        double share = (double)(own_now - oldest->own_start) / (double)(now - oldest->start);
        return (uint32_t)(low == 0 ? (double)own_now : share * age);
    }
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        *(numbered(stretches, middle)->start <= then ? &low : &high) = middle;
    }
    uint64_t own_then =
        numbered(stretches, low)->own_start + (then - numbered(stretches, low)->start);
    /* A block is counted before it runs, so its stamps can reach the end of the stretch. */
    *is_anothers = own_then > numbered(stretches, high)->own_start;
    return (uint32_t)(own_now - MIN(own_then, numbered(stretches, high)->own_start));
}
