/* A core and its caches, in the units of its clock. config/params/core.def says what each is. */
#pragma once

#include <stdbool.h>

enum {
    LINE_BYTES = 64,
    SMALL_PAGE_BYTES = 4096,
    CORE_MOST_WINDOW = 1024,
    CORE_MOST_MISSES = 64
};

typedef enum level {
    LEVEL_L1,
    LEVEL_L2,
    LEVEL_L3,
    LEVEL_MEMORY,
    LEVEL_COUNT
} level_t;

typedef struct core_spec {
    double clock, width;
    int window, vector_bytes, divider_bytes, misses;
    bool has_fma, has_prefetcher;
    double integer_units, multipliers, adders, vector_units, loads, stores;
    double add_latency, multiply_latency, divide_cycles, integer_divide_cycles;
    double forwarding_latency, call_cycles, branch_penalty;
    double writeback_cost, overlap, stream_share;
    double tlb_entries, tlb_cycles, walkers, page_bytes;
    double fault_time; /* in seconds */
    struct {
        double bytes; /* 0 if there is none; of the L3, this core's share */
        double latency, line_cycles;
    } levels[LEVEL_COUNT];
} core_spec_t;
