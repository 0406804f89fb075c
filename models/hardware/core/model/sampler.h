/* Estimates a thread's work from samples of it.
 *
 * Its run is cut into slices, and those that start at the same place in the code make a stratum. A
 * few slices of each stratum go through the pipeline, and the others cost what those did for each
 * instruction. Slices and samples are placed from the thread's last call of the emulator. So
 * threads that do the same work get the same samples, even if they have done different things
 * before. */
#pragma once

#include "models/hardware/core/model/pipeline.h"

enum {
    MOST_STRATA = 512
};

typedef struct mean {
    work_t work;   /* of an instruction */
    double weight; /* the instructions in it, of which old ones count less */
} mean_t;

typedef struct stratum {
    mean_t mean;
    uint64_t instructions, sampled_at;
    double cycles, sampled;     /* of all its samples, and their instructions */
    uint64_t slices, due_slice; /* of one that follows a call */
} stratum_t;

/* It starts zeroed. What every slice needs comes first. */
typedef struct sampler {
    stratum_t *stratum; /* of the slice under way */
    uint64_t instructions;
    uint64_t since_call;
    uint32_t seed, slices_since_call;
    uint32_t stratum_count;
    /* A thread with siblings has samples of a few instructions, in which one miss would weigh too
     * much. Such a sample then stands for no more instructions than it has. */
    bool stops_often;
    mean_t mean; /* of all strata */
    core_history_t history;
    uint32_t places[MOST_STRATA];
    stratum_t strata[MOST_STRATA];
} sampler_t;

typedef struct slice {
    uint32_t length; /* it may end sooner, or a little later */
    bool is_sampled;
} slice_t;

/* `follows_call`: `address` is that of a call of the emulator, which has just returned. */
slice_t sampler_start(sampler_t *sampler, uint64_t address, bool follows_call);

/* Each ends the slice, and adds its work to `sum`. */
void sampler_estimate(sampler_t *sampler, uint64_t instructions, work_t *sum);
void sampler_learn(sampler_t *sampler, const core_spec_t *spec, const sample_t *sample,
                   work_t *sum);
