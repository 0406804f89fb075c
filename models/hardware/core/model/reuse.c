/* An access has an age: the instructions since its line was last used. The number of different
 * lines in the last T instructions is the sum of min(age, T) over the accesses of one instruction,
 * on average. A cache holds a line until that number has reached its size (Hu and others, "Kinetic
 * Modeling of Data Eviction in Cache", USENIX ATC 2016). A TLB holds pages in the same way. */
#include "models/hardware/core/model/reuse.h"

#include "models/hardware/core/model/stretches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define NEVER UINT32_MAX

enum {
    RECENT_PAGES = 256,
    FIRST_TLB_ENTRIES = 64,
    LONGEST_PREFETCHED_STRIDE = 2048,
    /* A prefetcher follows this many pages. It gets further ahead with each of the nearest lines on
     * one side that has been used in that time, and much more recently than the line itself. */
    STREAM_PAGES = 64,
    STREAM_HASTE = 64,

    ENTRIES_PER_LINE = 8, /* of the page table */
    SPREAD = 4
};

/* Pages land in a cache's sets at random, and large caches do not evict the oldest line. So each
 * access is tried against one of these multiples of the size. */
static const double size_factors[LEVEL_MEMORY][SPREAD] = {
    {0.9, 0.95, 1, 1.05}, {0.6, 0.85, 1.1, 1.45}, {0.55, 0.8, 1.15, 1.7}};

typedef struct histogram {
    uint32_t counts[FOOTPRINT_POINTS];
    uint64_t sums[FOOTPRINT_POINTS];
} histogram_t;

typedef struct use {
    uint32_t index; /* in the sample */
    uint32_t age, page_age;
    uint32_t rivals; /* lines that its stride has put in the same sets since its last use */
    bool is_strided, is_crowded;
    bool is_anothers; /* another thread has used the line since */
} use_t;

typedef struct stride {
    uint64_t address, time;
    int64_t bytes;
} stride_t;

uint32_t *line_stamps;
size_t stamp_count;
common_memory_t common_memory[COMMON_RANGES];

static struct {
    use_t uses[SAMPLE_MOST_LENGTH];
    uint32_t count, stream_age;
    histogram_t lines, pages;
    struct {
        uint64_t page;
        uint32_t time;
    } recent[RECENT_PAGES];
    stride_t strides[CODE_POSITIONS];
    uint64_t time; /* counts on over all samples, which tells old strides from new */
} scan;

static double span_of(int point)
{
    return (double)((uint64_t)1 << point / 2) * (point % 2 != 0 ? 1.5 : 1);
}

/* Files it under the first point whose span is above it. */
static inline void histogram_add(histogram_t *histogram, uint32_t age)
{
    int power = 31 - __builtin_clz(age | 2);
    int point = 2 * power + 1 + (int)(age >> (power - 1) & 1);
    histogram->counts[point] += 1;
    histogram->sums[point] += age;
}

/* Another rank's stamp may seem to be older than this rank. */
static uint32_t age_of(uint32_t stamp, uint64_t now)
{
    uint32_t age = (uint32_t)now - stamp;
    if (stamp - (uint32_t)now <= SAMPLE_MOST_LENGTH && stamp != 0) {
        return 0;
    }
    return stamp == 0 || age > now ? NEVER : age;
}

static uint32_t use_page(uint64_t address, uint64_t now)
{
    uint64_t page = address / SMALL_PAGE_BYTES;
    __typeof__(*scan.recent) *recent = &scan.recent[page % RECENT_PAGES];
    uint32_t age = (uint32_t)now - recent->time;
    if (recent->page != page) {
        const uint32_t *stamps = stamp_of(page * SMALL_PAGE_BYTES);
        age = NEVER;
        for (int line = 0; line < SMALL_PAGE_BYTES / LINE_BYTES; line++) {
            uint32_t since = ((uint32_t)now - stamps[line]) | -(uint32_t)(stamps[line] == 0);
            age = MIN(age, since);
        }
    }
    recent->page = page;
    recent->time = (uint32_t)now;
    return age;
}

/* How many of the nearest lines on that side are younger than that. */
static uint8_t count_recent(uint64_t address, int64_t step, uint64_t now, uint32_t most_age)
{
    int count = 0;
    for (int i = 0; i < PREFETCH_REACH; i++) {
        address += (uint64_t)step;
        uint32_t stamp = *stamp_of(address);
        count += stamp != 0 && (uint32_t)now - stamp <= most_age;
    }
    return (uint8_t)count;
}

/* A stride that is a multiple of 2^k lines uses only one set in 2^k, up to the size of a page. */
static void follow_stride(const core_spec_t *spec, stride_t *last, uint64_t address, use_t *use)
{
    stride_t now = {address, scan.time + use->index, (int64_t)(address - last->address)};
    if (last->time >= scan.time && now.bytes == last->bytes && now.bytes != 0) {
        double crowding = MIN((double)(now.bytes & -now.bytes), spec->page_bytes) / LINE_BYTES;
        double rivals = (double)use->age / (double)(now.time - last->time) * crowding;
        use->is_strided = llabs(now.bytes) <= LONGEST_PREFETCHED_STRIDE;
        use->is_crowded = now.bytes % SMALL_PAGE_BYTES == 0;
        use->rivals = crowding > 1 ? (uint32_t)MIN(rivals, NEVER) : 0;
    }
    *last = now;
}

bool reuse_is_common(uint64_t address)
{
    bool is_found = false;
    for (int i = 0; i < COMMON_RANGES; i++) {
        is_found |= address - common_memory[i].start < common_memory[i].bytes;
    }
    return is_found;
}

/* As an access_t has it. Stamps from before the sample may look like its own. */
static inline uint16_t last_use(const sample_t *sample, const instruction_t *const *instructions,
                                uint32_t before, uint64_t address)
{
    uint32_t index = *stamp_of(address) - (uint32_t)sample->time;
    bool is_own = index < before && instructions[index]->is_tracked &&
                  (sample->addresses[index] ^ address) < LINE_BYTES;
    return is_own ? (uint16_t)(index + 1) : 0;
}

static uint32_t own_age(const sample_t *sample, uint64_t now, uint32_t age, bool *is_anothers)
{
    *is_anothers = false;
    return age <= now && age != NEVER ? stretches_own_age(sample->stretches, now, age, is_anothers)
                                      : NEVER;
}

static void find_ages(const core_spec_t *spec, const sample_t *sample,
                      const instruction_t *const *instructions, access_t *accesses)
{
    scan.count = 0;
    scan.time += SAMPLE_MOST_LENGTH;
    scan.lines = scan.pages = (histogram_t){0};
    memset(scan.recent, 0, sizeof scan.recent);
    for (uint32_t i = 0; i < sample->count; i++) {
        uint64_t address = sample->addresses[i];
        if (!instructions[i]->has_address || reuse_is_common(address)) {
            continue;
        }
        accesses[i].previous = last_use(sample, instructions, i, address);
        if (!instructions[i]->is_tracked) {
            continue;
        }
        uint64_t now = sample->time + i;
        use_t use = {.index = i, .age = age_of(*stamp_of(address), now)};
        use.page_age = use_page(address, now);
        if (sample->stretches != NULL) {
            use.page_age = own_age(sample, now, use.page_age, &use.is_anothers);
            use.age = own_age(sample, now, use.age, &use.is_anothers);
        }
        histogram_add(&scan.lines, use.age);
        histogram_add(&scan.pages, use.page_age);
        follow_stride(spec, &scan.strides[instructions[i]->position], address, &use);
        /* No cache is so small that it forgets a line sooner. */
        if (use.age > LINE_BYTES || use.is_anothers || use.rivals > LINE_BYTES) {
            uint32_t most_age = MIN(scan.stream_age, use.age / STREAM_HASTE);
            uint8_t below = count_recent(address, -LINE_BYTES, now, most_age);
            uint8_t above =
                below < PREFETCH_REACH ? count_recent(address, LINE_BYTES, now, most_age) : 0;
            uint8_t lead = use.is_strided ? PREFETCH_REACH : MAX(below, above);
            accesses[i].lead = spec->has_prefetcher && lead > 1 ? lead : 0;
            accesses[i].leader =
                last_use(sample, instructions, i,
                         below >= above ? address - LINE_BYTES : address + LINE_BYTES);
            scan.uses[scan.count++] = use;
        }
        *stamp_of(address) = (uint32_t)now;
    }
}

/* Each point is an average over about twice its span, in which the sample stands for all the
 * instructions since the one before. */
static void learn(float *points, const histogram_t *ages, const sample_t *sample, double stands_for)
{
    double older = 0;
    double younger_sum = 0;
    for (int point = 0; point < FOOTPRINT_POINTS; point++) {
        older += ages->counts[point];
    }
    double lifetime = (double)(sample->own_time + sample->count);
    for (int point = 0; point < FOOTPRINT_POINTS; point++) {
        older -= ages->counts[point];
        younger_sum += (double)ages->sums[point];
        double seen = (younger_sum + older * span_of(point)) / sample->count;
        double weight = MIN(1, stands_for / MIN(2 * span_of(point), lifetime));
        points[point] += (float)(weight * (seen - points[point]));
    }
}

/* The age at which the footprint reaches that many. */
static uint32_t eviction_age(const float *points, double capacity)
{
    for (int point = 1; point < FOOTPRINT_POINTS; point++) {
        if (points[point] > capacity) {
            double share = (capacity - points[point - 1]) / (points[point] - points[point - 1]);
            double age = span_of(point - 1) + MAX(0, share) * (span_of(point) - span_of(point - 1));
            return (uint32_t)MIN(age, NEVER - 1);
        }
    }
    return NEVER - 1;
}

typedef struct limits {
    double lines[LEVEL_MEMORY];
    uint32_t ages[LEVEL_MEMORY];
    uint32_t tlb_age;
} limits_t;

/* The L3 takes what the L2 evicts, so the two add up. */
static limits_t find_limits(const footprint_t *footprint, const core_spec_t *spec, int trial)
{
    limits_t limits = {0};
    for (level_t level = 0; level < LEVEL_MEMORY; level++) {
        double bytes = spec->levels[level].bytes;
        bytes += level == LEVEL_L3 && bytes > 0 ? spec->levels[LEVEL_L2].bytes : 0;
        limits.lines[level] = bytes * size_factors[level][trial] / LINE_BYTES;
        limits.ages[level] = bytes > 0 ? eviction_age(footprint->lines, limits.lines[level]) : 0;
    }
    double pages = spec->tlb_entries * spec->page_bytes / SMALL_PAGE_BYTES;
    limits.tlb_age = eviction_age(footprint->pages, pages * size_factors[LEVEL_L1][trial]);
    return limits;
}

static uint8_t level_of(const limits_t *limits, uint8_t level, uint32_t age, uint32_t rivals)
{
    while (level < LEVEL_MEMORY && (age > limits->ages[level] || rivals > limits->lines[level] ||
                                    limits->lines[level] == 0)) {
        level++;
    }
    return level;
}

void reuse_classify(footprint_t *footprint, const core_spec_t *spec, const sample_t *sample,
                    const instruction_t *const *instructions, access_t *accesses)
{
    memset(accesses, 0, sample->count * sizeof *accesses);
    scan.stream_age = eviction_age(footprint->pages, STREAM_PAGES);
    find_ages(spec, sample, instructions, accesses);
    double stands_for = (double)(sample->own_time + sample->count - footprint->updated_at);
    footprint->updated_at = sample->own_time + sample->count;
    learn(footprint->lines, &scan.lines, sample, stands_for);
    learn(footprint->pages, &scan.pages, sample, stands_for);
    if (isinf(spec->levels[LEVEL_L1].bytes)) {
        return;
    }
    double pages_per_entry = spec->page_bytes / SMALL_PAGE_BYTES;
    uint32_t first_tlb_age = eviction_age(footprint->pages, FIRST_TLB_ENTRIES * pages_per_entry);
    limits_t limits[SPREAD];
    for (int trial = 0; trial < SPREAD; trial++) {
        limits[trial] = find_limits(footprint, spec, trial);
    }
    for (const use_t *use = scan.uses; use < scan.uses + scan.count; use++) {
        const limits_t *own = &limits[(use->index * 0x9e3779b1U) >> 30];
        access_t *access = &accesses[use->index];
        access->level =
            level_of(own, use->is_anothers ? LEVEL_L3 : LEVEL_L1, use->age, use->rivals);
        access->is_crowded = use->is_crowded;
        if (access->lead == 0 && !isinf(spec->tlb_entries)) {
            access->misses_first_tlb = use->page_age > first_tlb_age;
            access->misses_tlb = use->page_age > own->tlb_age;
            access->table_level = level_of(own, LEVEL_L1, use->page_age / ENTRIES_PER_LINE, 0);
        }
    }
}
