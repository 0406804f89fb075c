#include "models/hardware/core/model/page_faults.h"

#include "models/hardware/core/model/reuse.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

/* A count reads all of a range's stamps. So it waits for this many instructions a page, and for
 * longer each time that it finds less than a notable share of them new. */
#define LEAST_PATIENCE 64
#define MOST_PATIENCE 8192
#define HASTE 32
#define NOTABLE_SHARE 256
#define GLIMPSE_PAGES 16

/* A larger range is taken for a reservation, most of which will never be used. */
#define LARGEST_RANGE (LEAST_STAMPS * LINE_BYTES / 2)
#define LARGEST_CLEARED_BY_HAND ((size_t)128 << 10)
#define CHUNK_BYTES ((uint64_t)8 << 20)

typedef struct new_range range_t;

static uint64_t pages_of(const range_t *range)
{
    return (range->end - range->start) / SMALL_PAGE_BYTES;
}

/* Stamps that the host has neither in memory nor in swap were never written. */
static bool is_unused(uint64_t chunk)
{
    unsigned char resident[CHUNK_BYTES / LINE_BYTES * sizeof *line_stamps / SMALL_PAGE_BYTES];
    struct sysinfo host;
    return mincore(stamp_of(chunk), sizeof resident * SMALL_PAGE_BYTES, resident) == 0 &&
           memchr(resident, 1, sizeof resident) == NULL && sysinfo(&host) == 0 &&
           host.freeswap == host.totalswap;
}

/* Steps over whole chunks, so that a large array costs the host only as much as is used of it. */
static uint64_t next_page(uint64_t page, uint64_t step, uint64_t end)
{
    page += step;
    while (page % CHUNK_BYTES < step && page + CHUNK_BYTES <= end &&
           is_unused(page - page % CHUNK_BYTES)) {
        page += CHUNK_BYTES;
    }
    return page;
}

static uint64_t count_used(uint64_t start, uint64_t end)
{
    uint64_t used = 0;
    for (uint64_t page = start; page < end; page = next_page(page, SMALL_PAGE_BYTES, end)) {
        const uint32_t *stamps = stamp_of(page);
        uint32_t any = stamps[0];
        for (int line = 0; stamps[0] == 0 && line < SMALL_PAGE_BYTES / LINE_BYTES; line++) {
            any |= stamps[line];
        }
        used += any != 0;
    }
    return used;
}

/* A quick look ends a long wait as soon as the range comes into use. */
static void take_glimpse(range_t *range, uint64_t now)
{
    uint64_t used = 0;
    for (uint64_t page = range->start; page < range->end;
         page = next_page(page, (uint64_t)GLIMPSE_PAGES * SMALL_PAGE_BYTES, range->end)) {
        used += *stamp_of(page) != 0;
    }
    if (used > range->glimpse + pages_of(range) / GLIMPSE_PAGES / NOTABLE_SHARE) {
        range->patience = LEAST_PATIENCE;
        range->glimpse = used;
    }
    range->glimpsed_at = now;
}

static void recount(page_faults_t *faults, range_t *range)
{
    uint64_t used = count_used(range->start, range->end);
    faults->uncollected += used > range->used ? used - range->used : 0;
    bool is_notable = used > range->used + pages_of(range) / NOTABLE_SHARE;
    range->patience = is_notable ? LEAST_PATIENCE : MIN(2 * range->patience, MOST_PATIENCE);
    range->used = used;
}

static void drop(page_faults_t *faults, range_t *range)
{
    *range = faults->ranges[--faults->count];
}

static void add(page_faults_t *faults, uint64_t start, uint64_t end)
{
    if (start >= end) {
        return;
    }
    range_t added = {start, end, count_used(start, end), 0, LEAST_PATIENCE, 0, 0};
    range_t *smallest = faults->ranges;
    for (range_t *range = faults->ranges; range < faults->ranges + faults->count; range++) {
        if (range->end == start || range->start == end) {
            *range = (range_t){MIN(start, range->start),
                               MAX(end, range->end),
                               range->used + added.used,
                               range->counted_at,
                               LEAST_PATIENCE,
                               0,
                               0};
            return;
        }
        smallest =
            pages_of(range) - range->used < pages_of(smallest) - smallest->used ? range : smallest;
    }
    if (faults->count == MOST_NEW_RANGES) {
        faults->uncollected +=
            pages_of(smallest) - smallest->used; /* it will most likely be used */
        drop(faults, smallest);
    }
    faults->ranges[faults->count++] = added;
}

static void cut_out(page_faults_t *faults, uint64_t start, uint64_t end)
{
    for (int i = 0; i < faults->count; i++) {
        range_t *range = &faults->ranges[i];
        if (range->start < end && start < range->end) {
            recount(faults, range);
            range_t whole = *range;
            drop(faults, range);
            add(faults, whole.start, start);
            add(faults, end, whole.end);
            i = -1;
        }
    }
}

static void clear_stamps(uint64_t start, uint64_t end)
{
    while (start < end) {
        char *first = (char *)stamp_of(start);
        size_t to_end = (size_t)((char *)(line_stamps + stamp_count) - first);
        size_t bytes = MIN(to_end, (end - start) / LINE_BYTES * sizeof *line_stamps);
        size_t to_page = -(uintptr_t)first % SMALL_PAGE_BYTES;
        if (bytes > LARGEST_CLEARED_BY_HAND && to_page == 0) {
            bytes -= bytes % SMALL_PAGE_BYTES;
            madvise(first, bytes, MADV_DONTNEED);
        } else {
            bytes = bytes > LARGEST_CLEARED_BY_HAND ? to_page : bytes;
            memset(first, 0, bytes);
        }
        start += bytes / sizeof *line_stamps * LINE_BYTES;
    }
}

static bool round_to_pages(uint64_t *start, uint64_t *end)
{
    *start = howmany(*start, SMALL_PAGE_BYTES) * SMALL_PAGE_BYTES;
    *end = howmany(*end, SMALL_PAGE_BYTES) * SMALL_PAGE_BYTES;
    return *start < *end && *end - *start <= LARGEST_RANGE;
}

void page_faults_forget(page_faults_t *faults, uint64_t start, uint64_t end)
{
    if (round_to_pages(&start, &end)) {
        cut_out(faults, start, end);
    }
}

void page_faults_clear(page_faults_t *faults, uint64_t start, uint64_t end)
{
    if (round_to_pages(&start, &end)) {
        cut_out(faults, start, end);
        clear_stamps(start, end);
    }
}

void page_faults_watch(page_faults_t *faults, uint64_t start, uint64_t end)
{
    if (round_to_pages(&start, &end)) {
        cut_out(faults, start, end);
        add(faults, start, end);
    }
}

uint64_t page_faults_collect(page_faults_t *faults, uint64_t now, bool is_urgent)
{
    uint64_t haste = is_urgent ? HASTE : 1;
    for (int i = faults->count; i-- > 0;) {
        range_t *range = &faults->ranges[i];
        if (range->patience > LEAST_PATIENCE &&
            now - range->glimpsed_at >= pages_of(range) * LEAST_PATIENCE / haste) {
            take_glimpse(range, now);
        }
        if (now - range->counted_at >= range->patience * pages_of(range) / haste) {
            recount(faults, range);
            range->counted_at = now;
        }
        if (range->used == pages_of(range)) {
            drop(faults, range);
        }
    }
    uint64_t collected = faults->uncollected;
    faults->uncollected = 0;
    return collected;
}
