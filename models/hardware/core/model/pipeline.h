/* Times a sample on a core. */
#pragma once

#include "models/hardware/core/model/predictor.h"
#include "models/hardware/core/model/reuse.h"
#include "models/hardware/core/model/work.h"

/* What a core remembers from one sample to the next. It starts zeroed. */
typedef struct core_history {
    predictor_t predictor;
    footprint_t footprint;
} core_history_t;

/* Returns the work of one instruction, on average. */
work_t pipeline_run(const core_spec_t *spec, core_history_t *history, const sample_t *sample);
