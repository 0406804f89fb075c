/* Which cache holds a line, from the time since the line was last used.
 *
 * Translated code stamps each line that it uses with its thread's count of instructions, so every
 * sample finds caches of any size warm. */
#pragma once

#include "models/hardware/core/model/instruction.h"
#include "models/hardware/core/model/spec.h"

#include <stddef.h>

/* A stamp is 0 for a line that has not been used. Lines that are `stamp_count` apart share one, so
 * the table is as large as the host allows. Whoever maps it sets these. */
#define MOST_STAMPS ((size_t)1 << 32)
#define LEAST_STAMPS ((size_t)1 << 30)
extern uint32_t *line_stamps;
extern size_t stamp_count;

static inline uint32_t *stamp_of(uint64_t address)
{
    return &line_stamps[address / LINE_BYTES & (stamp_count - 1)];
}

/* Memory that all ranks use, which is the emulator's. Its stamps mix their counts, so it is taken
 * to be in the first cache. */
typedef struct common_memory {
    uint64_t start, bytes;
} common_memory_t;

enum {
    COMMON_RANGES = 3
};

extern common_memory_t common_memory[COMMON_RANGES];

bool reuse_is_common(uint64_t address);

enum {
    PREFETCH_REACH = 8,
    FOOTPRINT_POINTS = 65 /* at each half power of two, up to 2^32 instructions */
};

/* How many different lines, and pages, a thread uses in so many instructions. Starts zeroed. */
typedef struct footprint {
    float lines[FOOTPRINT_POINTS], pages[FOOTPRINT_POINTS];
    uint64_t updated_at;
} footprint_t;

/* What happens to one instruction's access. */
typedef struct access {
    uint16_t previous; /* 1 + the last instruction of the sample that used the line; or 0 */
    uint16_t leader;   /* likewise, that used the line before it in its stream */
    uint8_t level;
    uint8_t table_level; /* where the page table's entry is, after a miss of the TLB */
    uint8_t lead;        /* of the prefetcher, which at PREFETCH_REACH hides all the latency */
    bool misses_first_tlb : 1, misses_tlb : 1;
    bool is_crowded : 1; /* its stride keeps it in one set of the first cache */
} access_t;

/* Fills in an access for each instruction of the sample, and learns from it. */
void reuse_classify(footprint_t *footprint, const core_spec_t *spec, const sample_t *sample,
                    const instruction_t *const *instructions, access_t *accesses);
