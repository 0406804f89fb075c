/* Follows one emulated thread through its slices, and gives the work that it has done. */
#pragma once

#include "models/hardware/core/model/page_faults.h"
#include "models/hardware/core/model/sampler.h"

#define TURN_ENDLESS ((uint64_t)1 << 62)

/* A turn grows with the work since the last call, so a long computation is seldom stopped, and a
 * spin overshoots by at most the least turn or 1 / TURN_GROWTH of its length. */
#define TURN_GROWTH 32

/* It starts zeroed, but for what is given of the thread, and `spec`. What every slice needs comes
 * first. */
typedef struct meter {
    int copy;              /* of the program, that the thread runs */
    uint8_t program;       /* which that is, by its number */
    bool may_fault;        /* new pages are being watched */
    uint64_t instructions; /* up to the slice under way */
    uint64_t call_site;
    sampler_t sampler;
    core_spec_t spec;
    page_faults_t page_faults;
    uint64_t patience;    /* up to so many instructions, a turn ends only in a spin */
    void *thread_pointer; /* NULL if it is the host thread's */
} meter_t;

/* Call before guest_enter(). The translator's end_turn() is called after `turn` instructions. */
void meter_start(meter_t *meter, uint64_t turn);

/* Call after guest_leave(). The pieces of work are valid until a meter starts again. */
size_t meter_stop(const work_t **pieces);

/* Memory that the thread has yet to use, and that it did not map itself. */
void meter_expect_faults(meter_t *meter, const void *start, size_t bytes);
