#include "models/hardware/core/model/sampler.h"

#include <sys/param.h>

/* In instructions. */
enum {
    MEAN_SLICE = 4 * SAMPLE_LENGTH,
    PLACE_BYTES = 64,
    SAMPLE_OVERHEAD = 512, /* what a sample costs the host, besides its length */
    MOST_ADVANCE =
        8 << 20,  /* by which samples may run ahead of their share; a first one, twice that */
    SPACING = 64, /* instructions for each one sampled, of a thread at first */
    SETTLING = 100000000, /* after each so many it grows by that much */
    MOST_SPACING = 4 * SPACING
};

static stratum_t *find_stratum(sampler_t *sampler, uint32_t place)
{
    uint32_t count = MIN(sampler->stratum_count, MOST_STRATA);
    for (uint32_t i = 0; i < count; i++) {
        if (sampler->places[i] == place) {
            return &sampler->strata[i];
        }
    }
    uint32_t oldest = sampler->stratum_count++ % MOST_STRATA;
    sampler->places[oldest] = place;
    sampler->strata[oldest] = (stratum_t){0};
    return &sampler->strata[oldest];
}

static uint64_t spacing_of(const sampler_t *sampler)
{
    return MIN(SPACING * (1 + sampler->instructions / SETTLING), MOST_SPACING);
}

/* Samples get rarer as a stratum grows, and soon if its slices are too short to be worth one. */
static uint64_t next_gap(const sampler_t *sampler, const stratum_t *stratum)
{
    if (stratum->slices < 2) {
        return 0;
    }
    uint64_t length = MIN(stratum->instructions / stratum->slices, SAMPLE_LENGTH);
    uint64_t gap = length < SAMPLE_OVERHEAD ? 7 * stratum->instructions : stratum->instructions / 4;
    uint64_t spacing = MIN(2 * spacing_of(sampler), MOST_SPACING);
    return MIN(gap, spacing * (length + SAMPLE_OVERHEAD));
}

slice_t sampler_start(sampler_t *sampler, uint64_t address, bool follows_call)
{
    uint32_t place = (uint32_t)(follows_call ? address * 2 + 1 : address / PLACE_BYTES * 2);
    stratum_t *stratum = sampler->stratum = find_stratum(sampler, place);
    uint64_t advance = stratum->mean.weight > 0 ? MOST_ADVANCE : 2 * MOST_ADVANCE;
    bool is_sampled = stratum->instructions >= stratum->due_at &&
                      sampler->instructions + advance >= sampler->affordable_at;
    if (is_sampled || follows_call) {
        return (slice_t){SAMPLE_LENGTH, is_sampled};
    }
    /* Of varying length, so that slices do not keep step with a loop. */
    uint32_t random = (stratum->slices + 1) * 0x9e3779b1U >> 16;
    return (slice_t){MEAN_SLICE / 2 + random % MEAN_SLICE, false};
}

static void count_slice(sampler_t *sampler, uint64_t instructions)
{
    sampler->stratum->slices++;
    sampler->stratum->instructions += instructions;
    sampler->instructions += instructions;
}

void sampler_estimate(sampler_t *sampler, uint64_t instructions, work_t *sum)
{
    const mean_t *own = &sampler->stratum->mean;
    work_add(sum, own->weight > 0 ? &own->work : &sampler->mean.work, (double)instructions);
    count_slice(sampler, instructions);
}

static void add_to_mean(mean_t *mean, const work_t *work, uint32_t count, double kept)
{
    mean_t sum = {.weight = kept * mean->weight + count};
    work_add(&sum.work, &mean->work, 1 - count / sum.weight);
    work_add(&sum.work, work, count / sum.weight);
    *mean = sum;
}

void sampler_learn(sampler_t *sampler, const core_spec_t *spec, const sample_t *sample, work_t *sum)
{
    stratum_t *stratum = sampler->stratum;
    work_t work = pipeline_run(spec, &sampler->history, sample);
    work_add(sum, &work, sample->count);
    count_slice(sampler, sample->count);

    /* The first samples meet cold caches, so they must fade faster than the stratum grows. */
    double older = (double)stratum->sampled_at / (double)stratum->instructions;
    add_to_mean(&stratum->mean, &work, sample->count,
                stratum->slices > 2 ? 0.5 * older * older : 0);
    add_to_mean(&sampler->mean, &work, sample->count, 0.9);
    stratum->sampled_at = stratum->instructions;
    stratum->due_at = stratum->instructions + next_gap(sampler, stratum);

    /* A quiet spell saves up no more than the advance. */
    uint64_t earliest = sampler->instructions - MIN(sampler->instructions, MOST_ADVANCE);
    sampler->affordable_at = MAX(sampler->affordable_at, earliest) +
                             (sample->count + SAMPLE_OVERHEAD) * spacing_of(sampler);
}
