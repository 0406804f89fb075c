#include "models/hardware/core/model/sampler.h"

#include <sys/param.h>

/* In instructions. */
enum {
    MEAN_SLICE = 4 * SAMPLE_LENGTH,
    MOST_SLOWNESS = 8, /* cycles for each */
    SEED_STEP = 1009,
    PLACE_BYTES = 64,
    SAMPLE_OVERHEAD = 512, /* what a sample costs the host, besides its length */
    FULLY_SAMPLED =
        256 << 10,        /* a thread may sample every slice up to here, and ever fewer after */
    SPACING = 64,         /* instructions for each one sampled, of a thread at first */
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

/* Samples get rarer as a stratum grows, up to this many instructions apart. */
static uint64_t longest_gap(const sampler_t *sampler, uint64_t length)
{
    return MIN(2 * spacing_of(sampler), MOST_SPACING) * (length + SAMPLE_OVERHEAD);
}

/* From 0 to 1. Multiples of the golden ratio spread evenly, and keep step with no loop. */
static double draw(const sampler_t *sampler, uint32_t slice)
{
    return (uint32_t)((sampler->seed + slice) * 0x9e3779b9U) * 0x1p-32;
}

/* Slices that are too short to be worth a sample soon get few. Their mean length is rounded, so
 * that a small difference between threads moves no sample. The gaps vary, or a call
 * that is followed by several kinds of work in turn could be sampled at only one of them. */
static uint64_t next_due_slice(const sampler_t *sampler, const stratum_t *stratum)
{
    uint64_t length =
        (uint64_t)1 << (63 - __builtin_clzll(stratum->instructions / stratum->slices | 1));
    uint64_t gap = length < SAMPLE_OVERHEAD ? 7 * stratum->slices : stratum->slices / 4;
    uint64_t most = longest_gap(sampler, length) / length;
    gap = (uint64_t)((double)MIN(gap, most) * (0.5 + draw(sampler, 0)));
    return stratum->slices + (stratum->slices < 2 ? 0 : gap);
}

static uint64_t start_of(const sampler_t *sampler, uint32_t slice)
{
    uint32_t jitter =
        (uint32_t)((sampler->seed + slice) * 0x6a09e667U) / (UINT32_MAX / (MEAN_SLICE / 2));
    return (uint64_t)slice * MEAN_SLICE + SAMPLE_LENGTH + (slice > 0 ? jitter : 0);
}

static double chance_of_sample(const sampler_t *sampler, const stratum_t *stratum)
{
    double least = (double)MEAN_SLICE / SAMPLE_LENGTH / (double)spacing_of(sampler);
    double most = MAX(least, FULLY_SAMPLED / (double)sampler->instructions);
    if (stratum->mean.weight == 0) {
        return 4 * most;
    }
    /* Slow code weighs more in the time, and is slow on the host as well. */
    double slowness = MAX(1, MIN(stratum->cycles / stratum->sampled, MOST_SLOWNESS));
    uint64_t gap = MIN(stratum->instructions / 4, longest_gap(sampler, SAMPLE_LENGTH));
    return slowness * MIN(most, MEAN_SLICE / (double)(gap + 1));
}

slice_t sampler_start(sampler_t *sampler, uint64_t address, bool follows_call)
{
    if (follows_call) {
        stratum_t *stratum = sampler->stratum = find_stratum(sampler, (uint32_t)address * 2 + 1);
        sampler->since_call = sampler->slices_since_call = 0;
        sampler->seed = (uint32_t)(address % CODE_POSITIONS + stratum->slices * SEED_STEP);
        return (slice_t){SAMPLE_LENGTH, stratum->slices++ >= stratum->due_slice};
    }
    /* If not, this is the rest of a slice that started with a sample. */
    if (sampler->since_call >= start_of(sampler, sampler->slices_since_call)) {
        sampler->stratum = find_stratum(sampler, (uint32_t)(address / PLACE_BYTES * 2));
        double drawn = draw(sampler, sampler->slices_since_call++);
        if (drawn < chance_of_sample(sampler, sampler->stratum)) {
            return (slice_t){SAMPLE_LENGTH, true};
        }
    }
    uint64_t end = start_of(sampler, sampler->slices_since_call);
    return (slice_t){(uint32_t)(MAX(end, sampler->since_call + 1) - sampler->since_call), false};
}

static void count_slice(sampler_t *sampler, uint64_t instructions)
{
    sampler->since_call += instructions;
    sampler->stratum->instructions += instructions;
    sampler->instructions += instructions;
}

void sampler_estimate(sampler_t *sampler, uint64_t instructions, work_t *sum)
{
    const mean_t *own = &sampler->stratum->mean;
    double covered = own->weight > 0 ? (double)instructions : 0;
    if (sampler->stops_often && sampler->stratum->slices > 0) {
        covered = MIN(covered, own->weight);
    }
    work_add(sum, &own->work, covered);
    if (covered < (double)instructions) {
        work_add(sum, &sampler->mean.work, (double)instructions - covered);
    }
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
    double older =
        stratum->slices == 2 ? 0 : (double)stratum->sampled_at / (double)stratum->instructions;
    add_to_mean(&stratum->mean, &work, sample->count, 0.5 * older * older);
    add_to_mean(&sampler->mean, &work, sample->count,
                sampler->stops_often ? 1 - 0.1 * sample->count / SAMPLE_MOST_LENGTH : 0.9);
    stratum->sampled_at = stratum->instructions;
    stratum->cycles += work_time(&work) * spec->clock * sample->count;
    stratum->sampled += sample->count;
    if (stratum->slices > 0) {
        stratum->due_slice = next_due_slice(sampler, stratum);
    }
}
